from datetime import datetime
from openai import OpenAI

client = OpenAI()
INSTRUCTIONS = "You are the support assistant of an outdoor shop."

def reply(chat: dict, text: str) -> str:
    response = client.responses.create(
        model="gpt-5.4",
        # The same on every request.
        tools=sorted(chat["tools"], key=lambda tool: tool["name"]),
        instructions=INSTRUCTIONS,
        previous_response_id=chat.get("cursor"),
        # What changes goes last, and then stays in the history.
        input=[
            {"role": "developer", "content": f"Time: {datetime.now()}"},
            {"role": "user", "content": text},
        ],
    )
    chat["cursor"] = response.id
    return response.output_text
