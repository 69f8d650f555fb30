import { expect, test } from 'vitest';
import { STRATEGIES } from '../../model/exchange.ts';
import { omit } from '../../model/json.ts';
import { KEY, serve, serveNothing, serveSimulator } from '../../testing/loopback.ts';
import { BILLED_CALLS_PER_STRATEGY, probe } from './probe.ts';

const run = (baseUrl, options = {}) =>
  probe({
    baseUrl: new URL(baseUrl),
    headers: { authorization: `Bearer ${KEY}` },
    model: 'gpt-5.4',
    strategies: STRATEGIES,
    timeoutMs: 30_000,
    ...options,
  });
const faultsOf = ({ verdicts }) => verdicts.map(({ fault }) => fault);
const without = (field) => (call, provider) => provider.handle({ ...call, body: omit(call.body, field) });

test('a healthy endpoint passes, in the announced calls, each with one strategy, and nothing stays stored', async () => {
  const { baseUrl, calls, provider } = await serveSimulator();
  const result = await run(baseUrl);
  expect(faultsOf(result)).toEqual([null, null, null]);

  const billed = calls.filter(({ path }) => path === '/v1/responses');
  expect(billed).toHaveLength(STRATEGIES.length * BILLED_CALLS_PER_STRATEGY);
  const secondTurns = billed.filter((_, index) => index % 2);
  expect(secondTurns.map(({ body }) => [!!body.previous_response_id, !!body.conversation, body.input.length])).toEqual([
    [true, false, 1],
    [false, true, 1],
    [false, false, 3],
  ]);
  expect(result.calls.map(({ response }) => provider.held(response.body.id))).toEqual(Array(7).fill(null));
  expect(result.leftBehind).toEqual([]);
  expect(JSON.stringify(result)).not.toContain(KEY);
});

test('names the strategy whose state a gateway drops', async () => {
  const ignoresParent = await serveSimulator(without('previous_response_id'));
  expect(faultsOf(await run(ignoresParent.baseUrl))).toEqual(['state-lost', null, null]);
  const ignoresConversation = await serveSimulator(without('conversation'));
  expect(faultsOf(await run(ignoresConversation.baseUrl))).toEqual([null, 'state-lost', null]);
});

test('usage gives away a gateway that doubles history, though the answer is right', async () => {
  const { baseUrl } = await serveSimulator(({ body, ...call }, provider) => {
    const held = (provider.held(body.previous_response_id ?? '') ?? []).map((item) => omit(item, 'id'));
    return provider.handle({ ...call, body: { ...body, input: [...held, ...(body.input ?? [])] } });
  });
  const result = await run(baseUrl);
  expect(faultsOf(result)).toEqual(['history-doubled', null, null]);
  expect(result.verdicts[0].recalled).toBe(true);
});

test('a gateway’s own long system prompt is not doubling', async () => {
  const instructions = 'Be kind to the customer. '.repeat(500);
  const { baseUrl } = await serveSimulator((call, provider) =>
    provider.handle({ ...call, body: { ...call.body, instructions } }),
  );
  expect(faultsOf(await run(baseUrl))).toEqual([null, null, null]);
});

test('with no usage it judges by the answer, and says what it cannot see', async () => {
  const { baseUrl } = await serveSimulator((call, provider) => {
    const reply = without('previous_response_id')(call, provider);
    return { ...reply, body: omit(reply.body, 'usage') };
  });
  expect((await run(baseUrl)).verdicts).toMatchObject([
    { fault: 'state-lost' },
    { fault: null, inputTokens: null, detail: expect.stringContaining('would not show') },
    { fault: null },
  ]);
});

test('an endpoint with no conversations, no deletes and a wrong echo is reported as such', async () => {
  const { baseUrl } = await serveSimulator((call, provider) => {
    const isMissing = call.method === 'DELETE' || call.path.includes('conversations');
    const reply = provider.handle(isMissing ? { ...call, path: '/missing' } : call);
    return { ...reply, body: { ...reply.body, previous_response_id: 'resp_other' } };
  });
  const result = await run(baseUrl);
  expect(faultsOf(result)).toEqual(['wrong-ids', 'rejected', null]);
  expect(result.verdicts[1].detail).toContain('Creating a conversation was refused with HTTP 404');
  expect(result.leftBehind).toHaveLength(2);
});

test('stops after one call when the endpoint is down, dies mid-answer or refuses the key', async () => {
  const dies = await serve((_, response) => response.write('{"id":', () => response.destroy()));
  const refuses = await serve((_, response) => response.writeHead(401).end(`{"error":{"message":"Bad key ${KEY}"}}`));
  const results = [await run(await serveNothing()), await run(dies), await run(refuses)];
  expect(results.map(faultsOf)).toEqual([['no-answer'], ['no-answer'], ['unauthorised']]);
  expect(results.map(({ calls }) => calls.length)).toEqual([1, 1, 1]);
  expect(JSON.stringify(results)).not.toContain(KEY);
});

test('when stopped, it makes no further billed call and still cleans up', async () => {
  const stop = new AbortController();
  const { baseUrl, calls } = await serveSimulator((call, provider) => {
    if (call.body.previous_response_id) stop.abort();
    return provider.handle(call);
  });
  const result = await run(baseUrl, { signal: stop.signal });
  expect(calls.map(({ method }) => method)).toEqual(['POST', 'POST', 'DELETE']);
  expect(result.verdicts).toEqual([]);
});
