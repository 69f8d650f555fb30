import type { Repair } from '../turn.ts';

/** The parent is chosen before a turn is built, so this only says what was done. */
export const correctParent: Repair = {
  name: 'correct-parent',
  label: 'Continue the turn that was meant',
  mends: ['broken-parent/wrong-kind', 'broken-parent/malformed', 'lost-context/parent-dropped', 'fork/stale-cursor'],
  apply({ parent, evidence, index }) {
    if (!parent || parent.index !== evidence.meantParent(index)) return null;
    return `Continues #${parent.index}, the turn that it was meant to follow.`;
  },
};
