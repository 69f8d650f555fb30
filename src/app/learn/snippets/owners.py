from openai import OpenAI

client = OpenAI()

# The chat is from your own database. The browser never sees the cursor.
# The user is an opaque ID from your session, not from the request's body.
def reply(chat: dict, text: str, user: str) -> str:
    if chat["owner"] != user:
        raise PermissionError("No such chat")
    response = client.responses.create(
        model="gpt-5.4",
        safety_identifier=user,
        previous_response_id=chat.get("cursor"),
        input=text,
    )
    chat["cursor"] = response.id
    return response.output_text
