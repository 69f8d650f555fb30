import OpenAI from 'openai';

const openai = new OpenAI();

export async function answer(handbook: string, text: string): Promise<string> {
  const shared: OpenAI.Responses.ResponseInputText = {
    type: 'input_text',
    text: handbook,
    // Written here once, and read by every later customer.
    prompt_cache_breakpoint: { mode: 'explicit' },
  };
  const response = await openai.responses.create({
    model: 'gpt-5.6-sol',
    prompt_cache_key: 'support',
    input: [
      { role: 'developer', content: [shared] },
      { role: 'user', content: text },
    ],
  });
  return response.output_text;
}
