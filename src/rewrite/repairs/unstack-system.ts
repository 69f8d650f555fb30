import { newestFirst } from '../../chain/history.ts';
import { type Item, isSystemItem, textOf } from '../../model/item.ts';
import { plural } from '../../model/wording.ts';
import { listOf, type Repair, type Turn } from '../turn.ts';

/** A shorter message that comes back is an update ("Mode: read-only"), and its place matters. */
const LONGEST_UPDATE = 200;

function isInHistory({ earlier }: Turn, { seen }: Item): boolean {
  for (const item of newestFirst(earlier)) if (item.seen === seen) return true;
  return false;
}

export const unstackSystem: Repair = {
  name: 'unstack-system',
  label: 'Send each system message once',
  mends: ['stacked-instructions'],
  altersHistory: true,
  apply(turn) {
    if (!turn.evidence.has(turn.index, 'stacked-instructions')) return null;
    const met = new Set<number>();
    let dropped = 0;
    const keepFirst = (items: readonly Item[], opens: boolean, isHeld = (_: Item) => false): Item[] =>
      items.filter((item) => {
        if (!isSystemItem(item)) return true;
        const isPolicy = opens || textOf(item).length > LONGEST_UPDATE;
        const isCopy = met.has(item.seen) || (isPolicy && isHeld(item));
        if (isPolicy) met.add(item.seen);
        if (isCopy) dropped++;
        return !isCopy;
      });
    turn.head = keepFirst(turn.head, true);
    if (!turn.continues && turn.earlier) {
      const items = keepFirst(listOf(turn.earlier), false);
      turn.earlier = { ...turn.earlier, before: null, items, size: items.length };
    }
    turn.news = keepFirst(turn.news, false, (item) => isInHistory(turn, item));
    return dropped ? `Drops ${plural(dropped, 'system message')} that the history already holds.` : null;
  },
};
