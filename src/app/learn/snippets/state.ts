import OpenAI from 'openai';
import { toResponseInputItems } from 'openai/lib/responses/ResponseInputItems';

const openai = new OpenAI();
const model = 'gpt-5.4';

// Load this before each turn, and save it after.
type Chat = { cursor?: string; items: OpenAI.Responses.ResponseInput };

export async function reply(chat: Chat, text: string): Promise<string> {
  const message = { role: 'user', content: text } as const;
  // With no parent to continue, the transcript starts a new chain.
  const whole = { model, input: [...chat.items, message] };
  const next = { model, previous_response_id: chat.cursor, input: [message] };
  const sent = openai.responses.create(chat.cursor ? next : whole);
  const response = await sent.catch((error) => {
    if (error.code !== 'previous_response_not_found') throw error;
    return openai.responses.create(whole);
  });
  chat.cursor = response.id;
  chat.items.push(message, ...toResponseInputItems(response.output));
  return response.output_text;
}
