import type { Item } from '../../model/item.ts';
import type { Repair, Turn } from '../turn.ts';

/** The captured instructions that a turn was given back. Its own `system` may since have been changed by other repairs. */
const restored = new WeakMap<Turn, Item>();

export const restoreInstructions: Repair = {
  name: 'restore-instructions',
  label: 'Send instructions on every request',
  mends: ['lost-instructions'],
  apply(turn) {
    const { parent, evidence, index, exchange } = turn;
    if (turn.system || !parent || !turn.continues || exchange.compacts) return null;
    const isLost = evidence.has(index, 'lost-instructions') || evidence.meantParent(index) === parent.index;
    const instructions = restored.get(parent) ?? (isLost ? parent.request.system : null);
    if (!instructions) return null;
    restored.set(turn, instructions);
    turn.system = instructions;
    return 'Sends instructions again, as they are never inherited.';
  },
};
