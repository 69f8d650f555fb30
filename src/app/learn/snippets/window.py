from openai import OpenAI

client = OpenAI()

def reply(chat: dict, text: str) -> str:
    items = [*chat["items"], {"role": "user", "content": text}]
    response = client.responses.create(
        model="gpt-5.4",
        store=False,
        input=items,
        context_management=[{"type": "compaction", "compact_threshold": 200_000}],
    )
    for item in response.output:
        # The newest compaction stands for everything before it.
        if item.type == "compaction":
            items = []
        items.append(item.to_dict(exclude_none=True))
    chat["items"] = items
    return response.output_text
