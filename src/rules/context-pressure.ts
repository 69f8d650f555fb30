import { sumsHiddenCalls } from '../cache/block-tokens.ts';
import { usageOf } from '../model/exchange.ts';
import type { FindingValues } from '../model/finding.ts';
import { at } from '../model/lists.ts';
import { formatPercent } from '../model/wording.ts';
import { errorMatching, wasAccepted } from './answers.ts';
import { counted, figure, providerSaid, when } from './phrases.ts';
import type { Rule, Turn } from './rule.ts';

const TOO_LONG =
  /context_length_exceeded|exceeds the context window|maximum context length|(prompt|input) is too long|exceed context limit|exceeds the (available context size|maximum number of tokens)/i;
const NEARLY_FULL = 0.8;
const WIDEST_WINDOW = 1_000_000;
const TURNS_AVERAGED = 5;

const sizeOf = ({ exchange, outlook }: Turn): number =>
  (!sumsHiddenCalls(exchange) && usageOf(exchange)?.input) || outlook.expected.input;

function growthPerTurn(turn: Turn, turns: readonly Turn[]): number {
  let [ancestor, steps] = [turn, 0];
  for (; steps < TURNS_AVERAGED && ancestor.link.parent !== null; steps++) ancestor = at(turns, ancestor.link.parent);
  return steps && (sizeOf(turn) - sizeOf(ancestor)) / steps;
}

/** A beta header or an account can widen a window, and a prompt that was accepted past it shows as much. */
function hasWiderWindow(turn: Turn): boolean {
  const { exchange, outlook } = turn;
  const outgrewIt = wasAccepted(exchange) && sizeOf(turn) > (outlook.family.contextWindow ?? Number.POSITIVE_INFINITY);
  return outgrewIt || !!exchange.requestHeaders['anthropic-beta']?.includes('context-1m');
}

function room({ turnsLeft }: FindingValues): string {
  const sentence = turnsLeft
    ? `there is room for about ${counted(turnsLeft, 'more turn')}`
    : 'the next turn will not fit';
  return when(turnsLeft, `At its recent growth ${sentence}.`);
}

export const contextPressure: Rule = {
  name: 'context-pressure',
  summary: 'A prompt is near or past the model’s context window.',
  wordings: {
    '': {
      title: 'Context window is filling up',
      message: (v) =>
        v.error
          ? `The prompt does not fit the model’s context window.${providerSaid(v)}`
          : `The prompt has about ${counted(v.size, 'token')}, ${formatPercent(Number(v.size) / Number(v.window))} of the ${figure(v.window)} that fit.${room(v)}`,
      why: 'Past the window every request on this thread fails, under any strategy.',
      fix: 'Compact the history before it gets there.',
    },
  },
  checker: ({ turns }) => {
    const widened = new Set(turns.filter(hasWiderWindow).map((turn) => turn.exchange.model));
    return (scene) => {
      const error = errorMatching(scene.exchange, TOO_LONG);
      if (error) return { cause: null, severity: 'error', values: { error } };
      const [size, window] = [sizeOf(scene), scene.outlook.family.contextWindow];
      const { compacts, model } = scene.exchange;
      if (!window || size < NEARLY_FULL * window || compacts) return null;
      if (widened.has(model) && window < WIDEST_WINDOW) return null;
      if (size > window && wasAccepted(scene.exchange)) return null;
      const growth = growthPerTurn(scene, turns);
      const turnsLeft = growth > 0 && size <= window ? Math.floor((window - size) / growth) : undefined;
      return { cause: null, severity: 'warning', values: { size, window, turnsLeft } };
    };
  },
};
