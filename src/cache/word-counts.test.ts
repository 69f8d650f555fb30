import fc from 'fast-check';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { countingByWord } from './word-counts.ts';

const SPELLINGS = "a b Z I it 's 'LL 're ' 1 234 ٣ ½ é e\u0301 \u0301 заказ 注文 。 📦 𝒜 नमस्ते / _ . (\" -".split(' ');
const SPACES = [' ', '  ', '\n', '\r\n', '\t', '\u3000'];

test('counting word by word gives what the encoder gives for the whole', () => {
  const count = countingByWord(countTokens);
  const text = fc.string({ unit: fc.constantFrom(...SPELLINGS, ...SPACES), maxLength: 40, size: 'max' });
  fc.assert(
    fc.property(text, (sample) => count(sample) === countTokens(sample)),
    { seed: 5, numRuns: 5000 },
  );
});

test('the encoder is asked once about each word, and never about a very long one', () => {
  const asked = [];
  const count = countingByWord((word) => asked.push(word) && 1);
  count('one two two, two');
  expect(asked).toEqual(['one', ' two', ', two']);
  count('x'.repeat(50_000));
  expect(asked.slice(3).map((word) => word.length)).toEqual([2000]);
});
