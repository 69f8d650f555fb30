import OpenAI from 'openai';
import { toResponseInputItems } from 'openai/lib/responses/ResponseInputItems';

const openai = new OpenAI();

type Chat = { items: OpenAI.Responses.ResponseInput };

export async function takeTurn(chat: Chat, text: string): Promise<void> {
  const items = [...chat.items, { role: 'user', content: text } as const];
  const stream = await openai.responses.create({
    model: 'gpt-5.6-sol',
    store: false,
    input: items,
    stream: true,
  });
  for await (const event of stream) {
    // In the earlier `added` event, the ciphertext can be incomplete.
    if (event.type === 'response.output_item.done') {
      items.push(...toResponseInputItems([event.item]));
    }
    if (event.type === 'response.completed') chat.items = items;
  }
}
