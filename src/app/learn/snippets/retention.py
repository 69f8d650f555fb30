from openai import OpenAI

client = OpenAI()

# The chat has the only copy of the history. You decide how long it lives.
def reply(chat: dict, text: str) -> str:
    message = {"role": "user", "content": text}
    response = client.responses.create(
        model="gpt-5.6-sol",
        store=False,
        input=[*chat["items"], message],
    )
    # Encrypted reasoning comes by default, as part of the output.
    chat["items"] += [message, *response.output]
    return response.output_text
