import { inspect } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { literalAt } from './literal.ts';

const values = fc.array(fc.jsonValue({ stringUnit: 'binary' })).map((value) => JSON.parse(JSON.stringify(value)));
const SEEDED = { seed: 6, numRuns: 200 };

test('JSON reads as it does natively', () => {
  const property = fc.property(values, fc.nat(2), (value, indent) => {
    const text = JSON.stringify(value, null, indent);
    expect(literalAt(`${text} and more`, 0)).toMatchObject({ value, end: text.length });
  });
  fc.assert(property, SEEDED);
});

test('what Node prints in full reads as the value that it printed', () => {
  const property = fc.property(fc.dictionary(fc.string(), fc.string({ unit: 'binary', maxLength: 120 })), (object) => {
    const value = JSON.parse(JSON.stringify(object).replaceAll('__proto__', 'proto'));
    expect(literalAt(inspect(value), 0).value).toEqual(value);
  });
  fc.assert(property, SEEDED);
});

test.each(['[a]', '[1 + 2]', '[`${', '[open("file")]', '[...rest]', '['.repeat(100_000)])(
  '%#: code is no value',
  (text) => {
    expect(literalAt(text, 0).value).toBeUndefined();
  },
);
