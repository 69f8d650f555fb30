import OpenAI from 'openai';

// A retry after a timeout can make a second response.
const openai = new OpenAI({ maxRetries: 0 });

type Chat = { cursor?: string; lastTurn?: Promise<unknown> };

export function reply(chat: Chat, text: string): Promise<string> {
  async function takeTurn(): Promise<string> {
    const response = await openai.responses.create({
      model: 'gpt-5.4',
      previous_response_id: chat.cursor,
      input: text,
    });
    chat.cursor = response.id;
    return response.output_text;
  }
  // Wait for the turn before, whether it succeeds or fails.
  const turn = Promise.allSettled([chat.lastTurn]).then(takeTurn);
  chat.lastTurn = turn;
  return turn;
}
