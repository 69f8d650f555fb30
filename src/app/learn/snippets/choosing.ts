import OpenAI from 'openai';

const openai = new OpenAI();

// This ID never changes, so there is no cursor to move.
type Chat = { conversation?: string };

export async function reply(chat: Chat, text: string): Promise<string> {
  chat.conversation ??= (await openai.conversations.create()).id;
  const response = await openai.responses.create({
    model: 'gpt-5.4',
    conversation: chat.conversation,
    instructions: 'You are the support assistant of an outdoor shop.',
    input: text,
  });
  return response.output_text;
}
