import OpenAI from 'openai';

const openai = new OpenAI();

type Chat = { cursor?: string };

export async function reply(chat: Chat, text: string): Promise<string> {
  const stream = await openai.responses.create({
    model: 'gpt-5.4',
    previous_response_id: chat.cursor,
    input: text,
    stream: true,
  });
  let answer = '';
  for await (const event of stream) {
    if (event.type === 'response.output_text.delta') answer += event.delta;
    if (event.type === 'response.completed') {
      // Not the ID of the request, nor that of an output item.
      chat.cursor = event.response.id;
      return answer;
    }
  }
  throw new Error('The response did not complete. The cursor stays.');
}
