from openai import OpenAI

client = OpenAI()

def answer(handbook: str, text: str) -> str:
    shared = {
        "type": "input_text",
        "text": handbook,
        # Written here once, and read by every later customer.
        "prompt_cache_breakpoint": {"mode": "explicit"},
    }
    response = client.responses.create(
        model="gpt-5.6-sol",
        prompt_cache_key="support",
        input=[
            {"role": "developer", "content": [shared]},
            {"role": "user", "content": text},
        ],
    )
    return response.output_text
