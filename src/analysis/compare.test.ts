import { expect, test } from 'vitest';
import { analysed, asLogRow, call, simulated, withoutUsage } from '../testing/incidents.ts';
import { compareAnalyses } from './compare.ts';

const compared = async (before, after) => compareAnalyses(await analysed(before), await analysed(after));
const fates = ({ problems }) => Object.fromEntries(problems.map(({ key, fate }) => [key, fate]));

test('problems are gone, new or remaining', async () => {
  const comparison = await compared(
    await simulated({ mistakes: ['clock', 'race'] }),
    await simulated({ mistakes: ['race', 'instructions-once'], seed: 2 }),
  );
  expect(fates(comparison)).toMatchObject({
    'prefix-break.volatile-text': 'gone',
    'fork.race': 'remaining',
    'lost-instructions': 'new',
  });
});

test('a mended cache shows in the share and in the cost per call', async () => {
  const { before, after } = await compared(await simulated({ mistakes: ['clock'] }), await simulated());
  expect(before.cachedShare).toBe(0);
  expect(after.cachedShare).toBeGreaterThan(0.7);
  expect(after.dollarsPerCall.value).toBeLessThan(before.dollarsPerCall.value / 2);
});

test.each([
  ['has no prompts', (records) => records.map(asLogRow)],
  ['holds one call', (records) => records.slice(0, 1)],
])('a problem is not called gone when the later capture %s', async (_, damage) => {
  const { problems } = await compared(await simulated({ mistakes: ['clock'] }), damage(await simulated()));
  expect(problems).toMatchObject([{ fate: 'unknown', after: null }]);
});

test('what was not reported or has no price is unknown, never zero', async () => {
  const { before, after } = await compared((await simulated()).map(withoutUsage), [
    call('a', { fields: { model: 'house-model' } }),
  ]);
  expect(before).toMatchObject({ cachedShare: null, dollarsPerCall: null, inputPerCall: null });
  expect(after).toMatchObject({ dollarsPerCall: null, inputPerCall: { value: 20, calls: 1 } });
});

test('a mean leaves out the calls that it knows nothing about', async () => {
  const mixed = [call('a'), call('b', { fields: { model: 'house-model' } }), call('c', { status: 429 })];
  const { before, after } = await compared([call('a')], mixed);
  expect(after.dollarsPerCall).toEqual(before.dollarsPerCall);
  expect(after.rejectedShare).toBeCloseTo(1 / 3);
});
