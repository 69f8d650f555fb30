from openai import BadRequestError, OpenAI

client = OpenAI()
MODEL = "gpt-5.4"

# Load the chat before each turn, and save it after.
def reply(chat: dict, text: str) -> str:
    message = {"role": "user", "content": text}
    # With no parent to continue, the transcript starts a new chain.
    whole = [*chat["items"], message]
    try:
        response = client.responses.create(
            model=MODEL,
            previous_response_id=chat.get("cursor"),
            input=[message] if chat.get("cursor") else whole,
        )
    except BadRequestError as error:
        if error.code != "previous_response_not_found":
            raise
        response = client.responses.create(model=MODEL, input=whole)
    chat["cursor"] = response.id
    chat["items"] += [message, *(item.to_dict() for item in response.output)]
    return response.output_text
