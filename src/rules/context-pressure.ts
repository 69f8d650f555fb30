import { sumsHiddenCalls } from '../cache/block-tokens.ts';
import { usageOf } from '../model/exchange.ts';
import { formatPercent } from '../model/wording.ts';
import { errorMatching, wasAccepted } from './answers.ts';
import { counted, figure, providerSaid, when } from './phrases.ts';
import type { Rule, Turn } from './rule.ts';

const TOO_LONG = /context_length_exceeded|exceeds the context window|maximum context length|prompt is too long/i;
const NEARLY_FULL = 0.8;
const TURNS_AVERAGED = 5;

const sizeOf = ({ exchange, outlook }: Turn): number =>
  (!sumsHiddenCalls(exchange) && usageOf(exchange)?.input) || outlook.expected.input;

function growthPerTurn(turn: Turn, turns: readonly Turn[]): number {
  let [ancestor, steps] = [turn, 0];
  for (
    let parent = turns[turn.link.parent ?? -1];
    parent && steps < TURNS_AVERAGED;
    parent = turns[parent.link.parent ?? -1]
  ) {
    [ancestor, steps] = [parent, steps + 1];
  }
  return steps && (sizeOf(turn) - sizeOf(ancestor)) / steps;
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
          : `The prompt has about ${counted(v.size, 'token')}, ${formatPercent(Number(v.size) / Number(v.window))} of the ${figure(v.window)} that fit.${when(v.turnsLeft, `At its recent growth there is room for about ${counted(v.turnsLeft, 'more turn')}.`)}`,
      why: 'Past the window every request on this thread fails, under any strategy.',
      fix: 'Compact the history before it gets there.',
    },
  },
  checker:
    ({ turns }) =>
    (scene) => {
      const error = errorMatching(scene.exchange, TOO_LONG);
      if (error) return { cause: null, severity: 'error', values: { error } };
      const [size, window] = [sizeOf(scene), scene.outlook.family.contextWindow];
      // A prompt that was accepted past the window shows that this account has a larger one.
      if (
        !window ||
        size < NEARLY_FULL * window ||
        scene.exchange.compacts ||
        (size > window && wasAccepted(scene.exchange))
      )
        return null;
      const growth = growthPerTurn(scene, turns);
      const turnsLeft = growth > 0 ? Math.max(0, Math.floor((window - size) / growth)) : undefined;
      return { cause: null, severity: 'warning', values: { size, window, turnsLeft } };
    },
};
