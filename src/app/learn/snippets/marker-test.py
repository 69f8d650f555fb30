from secrets import token_hex
from openai import OpenAI

def keeps_state(client: OpenAI, model: str) -> bool:
    marker = f"K7-{token_hex(4)}"
    first = client.responses.create(
        model=model,
        input=f"Remember this marker: {marker}",
    )
    # An endpoint that refuses the ID raises here.
    second = client.responses.create(
        model=model,
        previous_response_id=first.id,
        input="What was the marker?",
    )
    return marker in second.output_text
