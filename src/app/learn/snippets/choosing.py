from openai import OpenAI

client = OpenAI()

def reply(chat: dict, text: str) -> str:
    # This ID never changes, so there is no cursor to move.
    if "conversation" not in chat:
        chat["conversation"] = client.conversations.create().id
    response = client.responses.create(
        model="gpt-5.4",
        conversation=chat["conversation"],
        instructions="You are the support assistant of an outdoor shop.",
        input=text,
    )
    return response.output_text
