import OpenAI from 'openai';
import { toResponseInputItems } from 'openai/lib/responses/ResponseInputItems';

const openai = new OpenAI();

// One or the other. The compiler refuses a chat that has both.
type Chained = { cursor?: string; items?: never };
type Replayed = { items: OpenAI.Responses.ResponseInput; cursor?: never };

export async function reply(chat: Chained | Replayed, text: string): Promise<string> {
  const message = { role: 'user', content: text } as const;
  const history = chat.items
    ? { store: false, input: [...chat.items, message] }
    : { previous_response_id: chat.cursor, input: [message] };
  const response = await openai.responses.create({
    model: 'gpt-5.4',
    ...history,
  });
  if (!chat.items) chat.cursor = response.id;
  else chat.items.push(message, ...toResponseInputItems(response.output));
  return response.output_text;
}
