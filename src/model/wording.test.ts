import { expect, test } from 'vitest';
import { formatDollars } from './wording.ts';

test.each([
  [0, '$0.00'],
  [0.000001, '<$0.00001'],
  [0.0072, '$0.0072'],
  [0.02, '$0.020'],
  [0.0999, '$0.10'],
  [1234.567, '$1,234.57'],
  [-0.027, '-$0.027'],
])('%d dollars read as %s', (dollars, text) => {
  expect(formatDollars(dollars)).toBe(text);
});
