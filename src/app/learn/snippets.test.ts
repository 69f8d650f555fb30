// Runs each lesson's TypeScript through the real SDK, against the simulated provider.
import { readdirSync } from 'node:fs';
import OpenAI from 'openai';
import { beforeEach, expect, it, vi } from 'vitest';
import { analyse } from '../../analysis/analyse.ts';
import { captureOf } from '../../apis/capture-builder.ts';
import { loadTokenizer } from '../../cache/tokens.ts';
import { callTool, recallMarker, think } from '../../simulator/answers.ts';
import { handbook, TOOLS } from '../../simulator/shop.ts';
import { SIMULATED_BASE_URL, Wire } from '../../simulator/wire.ts';
import { LESSON_IDS } from './lessons/table.ts';

const tokenizer = await loadTokenizer();
const HANDBOOK = handbook(tokenizer, 1500);
const MARKER = 'HERON-2093';
let wire: Wire;

function serve(answer = (question) => ({ output: [think(), ...recallMarker(question).output] })) {
  wire = new Wire({ tokenizer, answer }, 0);
}

vi.stubEnv('OPENAI_API_KEY', 'unused');
vi.stubEnv('OPENAI_BASE_URL', SIMULATED_BASE_URL);
vi.stubGlobal('fetch', async (url, { body }) => {
  const record = wire.post(`${url}`.replace(SIMULATED_BASE_URL, ''), JSON.parse(body ?? '{}'));
  const text = typeof record.responseBody === 'string' ? record.responseBody : JSON.stringify(record.responseBody);
  return new Response(text, { status: record.status, headers: record.responseHeaders });
});
beforeEach(() => serve());

const snippet = (id) => import(`./snippets/${id}.ts`);
const problems = async () => (await analyse(captureOf(wire.records))).findings.filter((f) => f.severity !== 'info');

it('has code in both languages for every lesson', () => {
  const files = LESSON_IDS.flatMap((id) => [`${id}.py`, `${id}.ts`]);
  expect(readdirSync(new URL('snippets', import.meta.url))).toEqual(expect.arrayContaining(files));
});

it.each([
  ['state', { items: [] }],
  ['one-source', {}],
  ['one-source', { items: [] }],
  ['prefix', { tools: TOOLS }],
  ['parent-ids', {}],
  ['instructions', { handbook: HANDBOOK }],
  ['retention', { items: [] }],
  ['branches', {}],
  ['owners', { owner: 'ana' }],
  ['window', { items: [] }],
  ['choosing', {}],
])('%s remembers a chat, with no problem found', async (id, chat) => {
  const { reply } = await snippet(id);
  await reply(chat, `Remember ${MARKER}`, 'ana');
  await reply(chat, 'Thank you', 'ana');
  expect(await reply(chat, 'What was it?', 'ana')).toBe(MARKER);
  expect(await problems()).toEqual([]);
});

it('state rebuilds a chain whose parent has expired, or whose cursor is lost', async () => {
  const [{ reply }, chat] = [await snippet('state'), { items: [] }];
  await reply(chat, `Remember ${MARKER}`);
  wire.now += 31 * 86_400_000;
  expect(await reply(chat, 'What was it?')).toBe(MARKER);
  expect(await reply({ items: chat.items }, 'What was it?')).toBe(MARKER);
});

it('branches queues two turns that start at once', async () => {
  const [{ reply }, chat] = [await snippet('branches'), {}];
  expect(await Promise.all([reply(chat, `Remember ${MARKER}`), reply(chat, 'What was it?')])).toEqual([
    'Noted.',
    MARKER,
  ]);
});

it('owners refuses another user before any call', async () => {
  await expect((await snippet('owners')).reply({ owner: 'ana' }, 'Hello', 'ben')).rejects.toThrow('No such chat');
  expect(wire.records).toEqual([]);
});

it('marker-test tells an endpoint that keeps state from one that does not', async () => {
  const { keepsState } = await snippet('marker-test');
  expect(await keepsState(new OpenAI(), 'gpt-5.4')).toBe(true);
  serve((question) => recallMarker({ ...question, context: question.context.slice(-1) }));
  expect(await keepsState(new OpenAI(), 'gpt-5.4')).toBe(false);
});

it('breakpoints lets a second customer read the handbook', async () => {
  const { answer } = await snippet('breakpoints');
  await answer(HANDBOOK, 'Do you ship to Norway?');
  await answer(HANDBOOK, 'Can I pay by invoice?');
  expect(wire.records[1].responseBody.usage.input_tokens_details.cached_tokens).toBeGreaterThan(1500);
});

it('tool-calls answers every call, a failed one too', async () => {
  serve(() => ({ output: [callTool('find_order', {}), callTool('check_stock', {})] }));
  const [openai, model] = [new OpenAI(), 'gpt-5.4'];
  const first = await openai.responses.create({ model, input: 'Where is it?' });
  const runTool = async ({ name }) => (name === 'find_order' ? 'Held' : Promise.reject(new Error('Stopped')));
  const input = await (await snippet('tool-calls')).resultsFor(first, runTool);
  expect(input.map(({ output }) => output)).toEqual(['Held', 'Not done: Error: Stopped']);
  await openai.responses.create({ model, previous_response_id: first.id, input });
  expect(await problems()).toEqual([]);
});

it('reasoning replays streamed items whole', async () => {
  const [{ takeTurn }, chat] = [await snippet('reasoning'), { items: [] }];
  await takeTurn(chat, 'Hello');
  await takeTurn(chat, 'Hello again');
  expect(wire.records[1].requestBody.input[1]).toHaveProperty('encrypted_content');
  expect(await problems()).toEqual([]);
});
