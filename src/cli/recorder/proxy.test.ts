import { once } from 'node:events';
import { createServer, request as send } from 'node:http';
import { buffer, text } from 'node:stream/consumers';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { captureOf } from '../../apis/capture-builder.ts';
import { httpRecordOf, recordCall } from '../../record/recording.ts';
import {
  anthropic,
  KEY,
  openai,
  rawGet,
  serve,
  serveMessages,
  serveNothing,
  serveSimulator,
  sse,
} from '../../testing/loopback.ts';
import { createRecordingProxy } from './proxy.ts';

const model = 'gpt-5.4';
const created = sse({ type: 'response.created', response: { id: 'resp_1', status: 'in_progress', output: [] } });

async function recorderFor(upstream) {
  const calls = [];
  const origin = await serve(createRecordingProxy(new URL(upstream), (call) => calls.push(recordCall(call))));
  return { origin, calls, exchanges: () => captureOf(calls.map(httpRecordOf)).exchanges };
}

test('records the OpenAI SDK, plain and streamed, without its key', async () => {
  const { origin, calls, exchanges } = await recorderFor((await serveSimulator()).baseUrl);
  const client = openai(`${origin}/v1`);
  const first = await client.responses.create({ model, input: 'Keep marker x7k2p9.' });
  const second = await client.responses
    .stream({ model, input: 'Say it.', previous_response_id: first.id })
    .finalResponse();

  expect(second.output_text).toBe('x7k2p9');
  expect(exchanges()).toMatchObject([
    { outcome: 'final', response: { id: first.id, streamed: false } },
    { outcome: 'final', request: { parentId: first.id }, response: { id: second.id, streamed: true } },
  ]);
  expect(JSON.stringify(calls)).not.toContain(KEY);
});

test('records the Anthropic SDK', async () => {
  const { origin, calls, exchanges } = await recorderFor((await serveMessages()).baseUrl);
  const request = { model: 'claude-opus-5-5', max_tokens: 50, messages: [{ role: 'user', content: 'Hi' }] };
  expect(await anthropic(origin).messages.stream(request).finalText()).toBe('Hello');
  await vi.waitFor(() => expect(exchanges()).toMatchObject([{ api: 'messages', outcome: 'final' }]));
  expect(JSON.stringify(calls)).not.toContain(KEY);
});

test('passes bytes, headers and statuses through unchanged', async () => {
  const body = '{ "model":"m",\n "input":"é 日本", "seed":12345678901234567890 }';
  let seen = null;
  const upstream = await serve(async (request, response) => {
    seen = { url: request.url, headers: request.headers, body: await text(request) };
    response.writeHead(429, { 'retry-after': '7' }).end(`Slow down, ${KEY}`);
  });
  const { origin, calls } = await recorderFor(`${upstream}/openai/v1/?api-version=preview`);
  const reply = await fetch(`${origin}/responses?x=a%20b`, { method: 'POST', body, headers: { 'api-key': KEY } });

  expect([reply.status, reply.headers.get('retry-after'), await reply.text()]).toEqual([429, '7', `Slow down, ${KEY}`]);
  expect(seen).toMatchObject({
    url: '/openai/v1/responses?x=a%20b&api-version=preview',
    headers: { 'api-key': KEY, host: new URL(upstream).host },
    body,
  });
  expect(calls[0].response.body).toMatch(/^Slow down, \[credential/);
});

test.each([
  ['gzip', gzipSync],
  ['br', brotliCompressSync],
])('passes %s on as it is, and records the text', async (encoding, compress) => {
  const upstream = await serve(async (request, response) =>
    response.writeHead(200, { 'content-encoding': encoding }).end(await buffer(request)),
  );
  const { origin, calls } = await recorderFor(upstream);
  const headers = { 'content-encoding': encoding };
  const reply = await fetch(`${origin}/responses`, { method: 'POST', headers, body: compress('{"input":"Hi"}') });
  expect(await reply.json()).toEqual({ input: 'Hi' });
  expect(calls).toMatchObject([{ request: { body: { input: 'Hi' } }, response: { body: { input: 'Hi' } } }]);
});

test('holds back neither headers nor events, and passes an abort upstream', async () => {
  let held = null;
  const upstream = await serve((_, response) => {
    held = response;
    response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
  });
  const { origin, calls, exchanges } = await recorderFor(upstream);
  const stream = await openai(origin).responses.create({ model, input: 'Hi', stream: true });
  const closed = once(held, 'close');
  held.write(created);
  for await (const event of stream) if (event.type === 'response.created') break;

  await closed;
  expect(calls).toMatchObject([{ error: 'The client closed the connection.' }]);
  expect(exchanges()).toMatchObject([{ outcome: 'open', response: { id: 'resp_1' } }]);
});

test('an upstream that dies mid-stream breaks the client’s stream too', async () => {
  const upstream = await serve((request, response) => {
    request.resume().on('end', () => response.writeHead(200).write(created, () => response.destroy()));
  });
  const { origin, calls, exchanges } = await recorderFor(upstream);
  const read = async () => {
    for await (const _ of await openai(origin, { maxRetries: 0 }).responses.create({
      model,
      input: 'Hi',
      stream: true,
    }));
  };
  await expect(read()).rejects.toThrow();
  expect(calls).toMatchObject([{ error: 'The upstream broke off its answer.' }]);
  expect(exchanges()).toMatchObject([{ outcome: 'open' }]);
});

test('an upstream that is down gives a 502 that names it, and is recorded as no answer', async () => {
  const upstream = await serveNothing();
  const { origin, exchanges } = await recorderFor(upstream);
  const input = 'long '.repeat(400_000);
  await expect(openai(origin, { maxRetries: 0 }).responses.create({ model, input })).rejects.toMatchObject({
    status: 502,
    message: expect.stringContaining(`no answer from ${upstream}`),
  });
  expect(exchanges()).toMatchObject([{ outcome: 'unknown', status: null, model }]);
});

test('passes other traffic on and does not record it', async () => {
  const { origin, calls } = await recorderFor(await serve((_, response) => response.end('{"data":[]}')));
  expect((await openai(origin).models.list()).data).toEqual([]);
  expect(calls).toEqual([]);
});

test('carries a call that also offers an upgrade to HTTP/2', async () => {
  const upstream = await serve(async (request, response) =>
    response.end(`${request.headers.upgrade} ${await text(request)}`),
  );
  const headers = { connection: 'Upgrade, HTTP2-Settings', upgrade: 'h2c', 'http2-settings': 'AAEAAEAA' };
  const call = send(`${(await recorderFor(upstream)).origin}/responses`, { method: 'POST', headers }).end(
    '{"input":"Hi"}',
  );
  const [reply] = await once(call, 'response');
  expect(await text(reply)).toBe('undefined {"input":"Hi"}');
});

test('refuses a WebSocket, a foreign Host and any other destination', async () => {
  const reached = [];
  const other = await serve(createServer().on('connection', () => reached.push('other')));
  const upstream = await serve((request, response) => response.end(request.url));
  const { origin } = await recorderFor(upstream);

  const upgrade = await rawGet(origin, '/v1/responses', { connection: 'Upgrade', upgrade: 'websocket' });
  expect(upgrade).toMatchObject({ status: 501, body: expect.stringContaining('does not carry WebSocket') });
  expect((await rawGet(origin, '/v1/models', { host: 'rebound.invalid' })).status).toBe(403);
  expect((await rawGet(origin, `${other}/v1/models`)).status).toBe(400);
  expect((await rawGet(origin, `//${new URL(other).host}/v1/models`)).body).toContain('/v1/models');
  expect(reached).toEqual([]);
});
