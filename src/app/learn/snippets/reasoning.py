from openai import OpenAI

client = OpenAI()

def take_turn(chat: dict, text: str) -> None:
    items = [*chat["items"], {"role": "user", "content": text}]
    stream = client.responses.create(
        model="gpt-5.6-sol",
        store=False,
        input=items,
        stream=True,
    )
    for event in stream:
        # In the earlier `added` event, the ciphertext can be incomplete.
        if event.type == "response.output_item.done":
            items.append(event.item.to_dict())
        if event.type == "response.completed":
            chat["items"] = items
