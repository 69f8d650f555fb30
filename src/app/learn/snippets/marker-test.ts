import type OpenAI from 'openai';

export async function keepsState(openai: OpenAI, model: string): Promise<boolean> {
  const marker = `K7-${crypto.randomUUID().slice(0, 8)}`;
  const first = await openai.responses.create({
    model,
    input: `Remember this marker: ${marker}`,
  });
  // An endpoint that refuses the ID throws here.
  const second = await openai.responses.create({
    model,
    previous_response_id: first.id,
    input: 'What was the marker?',
  });
  return second.output_text.includes(marker);
}
