from threading import Lock
from openai import OpenAI

# A retry after a timeout can make a second response.
client = OpenAI(max_retries=0)

def reply(chat: dict, text: str) -> str:
    # Wait for the turn before, whether it succeeds or fails.
    with chat.setdefault("lock", Lock()):
        response = client.responses.create(
            model="gpt-5.4",
            previous_response_id=chat.get("cursor"),
            input=text,
        )
        chat["cursor"] = response.id
        return response.output_text
