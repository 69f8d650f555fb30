from openai import OpenAI

client = OpenAI()

def reply(chat: dict, text: str) -> str:
    if "items" in chat and "cursor" in chat:
        raise ValueError("A chat has a transcript or a cursor, never both")
    message = {"role": "user", "content": text}
    if "items" in chat:
        response = client.responses.create(
            model="gpt-5.4", store=False, input=[*chat["items"], message]
        )
        chat["items"] += [message, *response.output]
    else:
        response = client.responses.create(
            model="gpt-5.4",
            previous_response_id=chat.get("cursor"),
            input=[message],
        )
        chat["cursor"] = response.id
    return response.output_text
