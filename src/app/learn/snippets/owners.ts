import OpenAI from 'openai';

const openai = new OpenAI();

// From your own database. The browser never sees the cursor.
type Chat = { cursor?: string; owner: string };

// The user is an opaque ID from your session, not from the request's body.
export async function reply(chat: Chat, text: string, user: string): Promise<string> {
  if (chat.owner !== user) throw new Error('No such chat');
  const response = await openai.responses.create({
    model: 'gpt-5.4',
    safety_identifier: user,
    previous_response_id: chat.cursor,
    input: text,
  });
  chat.cursor = response.id;
  return response.output_text;
}
