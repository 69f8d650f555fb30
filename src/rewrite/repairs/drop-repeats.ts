import type { Item } from '../../model/item.ts';
import { at } from '../../model/lists.ts';
import { plural } from '../../model/wording.ts';
import { isOutput } from '../replayable.ts';
import { type Repair, recordRepair, type Turn } from '../turn.ts';

export const dropRepeats: Repair = {
  name: 'drop-repeats',
  label: 'Drop repeated history',
  mends: ['repeated-history/chain', 'repeated-history/conversation', 'repeated-history/within-input'],
  altersHistory: true,
};

/** The input less the items that the server already holds. */
export function withoutHeld(turn: Turn): readonly Item[] {
  const { repeats } = at(turn.evidence.analysis.chain.links, turn.index);
  if (!repeats.length) return turn.request.input;
  const held = new Set(repeats.map((repeat) => repeat.index));
  recordRepair(turn, 'drop-repeats', `Drops ${plural(held.size, 'item')} that the history already holds.`);
  return turn.request.input.filter((_, index) => !held.has(index));
}

const hasIdentity = (item: Item): boolean => item.blocks.some((block) => block.id ?? block.callId);

/** The items less their second copies, where the analysis found an input that repeats itself. */
export function withoutDoubles(turn: Turn, before: readonly Item[], items: readonly Item[]): readonly Item[] {
  if (!turn.evidence.has(turn.index, 'repeated-history/within-input')) return items;
  const met = new Set(before.map((item) => item.seen));
  const isCopy = items.map((item) => met.size === met.add(item.seen).size);
  // A user may say the same thing again, so plain text is a copy only beside itself or in a run with an answer.
  const inRunWithAnswer = (place: number): boolean => {
    for (let next = place; isCopy[next]; next++) {
      if (isOutput(at(items, next)) && (isCopy[next - 1] || isCopy[next + 1])) return true;
    }
    return false;
  };
  const kept = items.filter((item, place) => {
    const previous = items[place - 1] ?? before.at(-1);
    return !(isCopy[place] && (hasIdentity(item) || previous?.seen === item.seen || inRunWithAnswer(place)));
  });
  const dropped = items.length - kept.length;
  if (dropped) recordRepair(turn, 'drop-repeats', `Drops ${plural(dropped, 'item')} that the input held twice.`);
  return kept;
}
