from openai import OpenAI

client = OpenAI()

def reply(chat: dict, text: str) -> str:
    stream = client.responses.create(
        model="gpt-5.4",
        previous_response_id=chat.get("cursor"),
        input=text,
        stream=True,
    )
    answer = ""
    for event in stream:
        if event.type == "response.output_text.delta":
            answer += event.delta
        if event.type == "response.completed":
            # Not the ID of the request, nor that of an output item.
            chat["cursor"] = event.response.id
            return answer
    raise RuntimeError("The response did not complete. The cursor stays.")
