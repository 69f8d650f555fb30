import { expect, test } from 'vitest';
import { entry, har, jsonl, pair, read } from '../testing/files.ts';
import { fixturesBeside } from '../testing/outline.ts';

const fixture = fixturesBeside(new URL('tools/', import.meta.url));

test.each([
  ['a HAR', har([entry(1)])],
  ['a Codex rollout', fixture('codex.jsonl')],
  ['a Claude Code transcript', fixture('claude-code.jsonl')],
])('a call in another format that is joined on to %s is listed as skipped', async (_, first) => {
  const { skipped } = await read(`${first.trim()}\n${jsonl([pair(2)])}`);
  const where = `line ${first.trim().split('\n').length + 1}`;
  expect(skipped).toEqual([{ where, reason: expect.stringMatching(/each format as a file of its own/) }]);
});

test('the name of a file is told from its content', async () => {
  await expect(read('captures/bot.har')).rejects.toThrow(/the name of a file/);
});

test('a table whose request and response columns hold IDs is a turn log', async () => {
  const { exchanges } = await read('request,response,parent,model\nreq_1,resp_1,,gpt-5\nreq_2,resp_2,resp_1,gpt-5\n');
  expect(exchanges.map(({ request, response }) => [request.parentId, response.id])).toEqual([
    [null, 'resp_1'],
    ['resp_1', 'resp_2'],
  ]);
});
