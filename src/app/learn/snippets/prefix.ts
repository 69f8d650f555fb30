import OpenAI from 'openai';

const openai = new OpenAI();
const INSTRUCTIONS = 'You are the support assistant of an outdoor shop.';

type Chat = { cursor?: string; tools: OpenAI.Responses.FunctionTool[] };

export async function reply(chat: Chat, text: string): Promise<string> {
  const response = await openai.responses.create({
    model: 'gpt-5.4',
    // The same on every request.
    tools: chat.tools.toSorted((a, b) => a.name.localeCompare(b.name)),
    instructions: INSTRUCTIONS,
    previous_response_id: chat.cursor,
    // What changes goes last, and then stays in the history.
    input: [
      { role: 'developer', content: `Time: ${new Date().toISOString()}` },
      { role: 'user', content: text },
    ],
  });
  chat.cursor = response.id;
  return response.output_text;
}
