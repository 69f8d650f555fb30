import OpenAI from 'openai';

const openai = new OpenAI();

type Chat = { cursor?: string; handbook: string };

export async function reply(chat: Chat, text: string): Promise<string> {
  const handbook = { role: 'developer', content: chat.handbook } as const;
  const message = { role: 'user', content: text } as const;
  const response = await openai.responses.create({
    model: 'gpt-6.2-sol',
    previous_response_id: chat.cursor,
    // Never inherited, so it is sent every time.
    instructions: 'Answer in two sentences at most.',
    // Inherited and cached, so the handbook is sent once.
    input: chat.cursor ? [message] : [handbook, message],
  });
  chat.cursor = response.id;
  return response.output_text;
}
