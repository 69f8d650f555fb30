import { expect, test } from 'vitest';
import { analyse } from '../../analysis/analyse.ts';
import { captureOf } from '../../apis/capture-builder.ts';
import { traffic, user } from '../../testing/builder.ts';
import { coverageOf } from './coverage.ts';

const coverage = async (script) => coverageOf(await traffic(script).analyse());

test('a lone request passes no check, and says why', async () => {
  const { healthy, unknown } = await coverage((t) => t.call({ input: 'Hello' }, { answer: 'none' }));
  expect(healthy).toEqual([]);
  expect(unknown).toEqual([expect.stringMatching(/no reported usage/), expect.stringMatching(/no chain to check/)]);
});

test.each([
  [false, true],
  [true, false],
])('with replay %s on a chain, passing the check for repeats is %s', async (replays, passes) => {
  const { healthy } = await coverage((t) => {
    const first = t.call({ input: [user('Hello')] });
    const history = replays ? [user('Hello'), ...first.output] : [];
    t.call({ previous_response_id: first.id, input: [...history, user('More')] });
  });
  expect(healthy.includes('No history is sent twice')).toBe(passes);
});

test.each([
  ['wire', true],
  ['transcript', false],
])('calls of %s fidelity can show that none raced: %s', async (fidelity, passes) => {
  const { records } = traffic((t) => {
    const first = t.call({ input: [user('Hello')] });
    t.call({ input: [user('Hello'), ...first.output, user('More')] });
  });
  const { healthy } = coverageOf(await analyse(captureOf(records.map((record) => ({ ...record, fidelity })))));
  expect(healthy.includes('No turns raced or were retried blindly')).toBe(passes);
});
