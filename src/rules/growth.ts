import { isMakersHost } from '../cache/assumptions.ts';
import { sumsHiddenCalls } from '../cache/block-tokens.ts';
import { outputOf, usageOf } from '../model/exchange.ts';
import { sumOf } from '../model/lists.ts';
import type { Evidence, Turn } from './rule.ts';

export interface Growth {
  reported: number;
  expected: number;
  /** The tokens of the history up to and including the parent's answer. */
  history: number;
  /** A gap this large can be our own error. */
  tolerance: number;
}

const LEAST_TOLERANCE = 12;
const TOLERANCE_PER_RESULT = 20;

/** Reported input beside what the parent's usage and the new text predict, where the two can be compared. */
export function growthOf({ exchange, link, outlook }: Turn, { turns, tokensOf }: Evidence): Growth | null {
  const parent = turns[link.parent ?? -1];
  const [usage, before] = [usageOf(exchange), parent && usageOf(parent.exchange)];
  if (!parent || !usage?.input || !before?.input || before.output === null || !outlook.anchored || link.skipsTurns)
    return null;
  const sides = [exchange, parent.exchange];
  if (sides.some((side) => side.fidelity !== 'wire' || !side.request || side.compacts || sumsHiddenCalls(side)))
    return null;
  const shrinks = exchange.request?.fields.truncation === 'auto' || exchange.request?.fields.context_management;
  const isSteady = !outlook.break || /volatile|reasoning-dropped|reordered|instructions/.test(outlook.break.cause);
  const uncountable = link.sent.some((item) => item.blocks.some(({ kind, opaque }) => opaque && kind !== 'reasoning'));
  const loadsTools = exchange.request?.tools.some((tool) => tool.blocks[0]?.deferred);
  // Steering adds input that is in no request.
  if (exchange.socket && isMakersHost(exchange)) return null;
  if (shrinks || !isSteady || uncountable || loadsTools) return null;

  const answer = outputOf(parent.exchange).filter((item) => item.blocks[0]?.kind !== 'reasoning');
  const expected = outlook.expected.input;
  // Whether reasoning counts depends on the model, and new text is counted with a tokenizer that may not be its own.
  const unsure = (before.reasoning ?? 0) + 0.6 * Math.abs(expected - before.input - before.output) + 0.02 * expected;
  const results = link.sent.filter((item) => item.blocks[0]?.kind === 'result').length;
  return {
    reported: usage.input,
    expected,
    history: parent.outlook.historyTokens + sumOf(answer, tokensOf),
    tolerance: LEAST_TOLERANCE + TOLERANCE_PER_RESULT * results + unsure,
  };
}
