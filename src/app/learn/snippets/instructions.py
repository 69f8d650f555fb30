from openai import OpenAI

client = OpenAI()

def reply(chat: dict, text: str) -> str:
    handbook = {"role": "developer", "content": chat["handbook"]}
    message = {"role": "user", "content": text}
    response = client.responses.create(
        model="gpt-6.2-sol",
        previous_response_id=chat.get("cursor"),
        # Never inherited, so it is sent every time.
        instructions="Answer in two sentences at most.",
        # Inherited and cached, so the handbook is sent once.
        input=[message] if chat.get("cursor") else [handbook, message],
    )
    chat["cursor"] = response.id
    return response.output_text
