import OpenAI from 'openai';
import { toResponseInputItems } from 'openai/lib/responses/ResponseInputItems';

const openai = new OpenAI();

type Chat = { items: OpenAI.Responses.ResponseInput };

export async function reply(chat: Chat, text: string): Promise<string> {
  const input = chat.items.concat({ role: 'user', content: text });
  const response = await openai.responses.create({
    model: 'gpt-5.4',
    store: false,
    input,
    context_management: [{ type: 'compaction', compact_threshold: 200_000 }],
  });
  const items = [...input, ...toResponseInputItems(response.output)];
  // The newest compaction stands for everything before it.
  const start = items.findLastIndex((item) => item.type === 'compaction');
  chat.items = items.slice(Math.max(start, 0));
  return response.output_text;
}
