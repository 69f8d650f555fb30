import OpenAI from 'openai';
import { toResponseInputItems } from 'openai/lib/responses/ResponseInputItems';

const openai = new OpenAI();

// The only copy of the history. You decide how long it lives.
type Chat = { items: OpenAI.Responses.ResponseInput };

export async function reply(chat: Chat, text: string): Promise<string> {
  const message = { role: 'user', content: text } as const;
  const response = await openai.responses.create({
    model: 'gpt-5.6-sol',
    store: false,
    input: [...chat.items, message],
  });
  // Encrypted reasoning comes by default, as part of the output.
  chat.items.push(message, ...toResponseInputItems(response.output));
  return response.output_text;
}
