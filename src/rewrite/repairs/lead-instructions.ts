import { textOf } from '../../model/item.ts';
import { omit } from '../../model/json.ts';
import { at } from '../../model/lists.ts';
import type { Evidence } from '../evidence.ts';
import { itemFor, type Repair } from '../turn.ts';
import { splitChanging } from './move-changing-lines.ts';
import { sharesHead } from './place-breakpoints.ts';

const threadsBilledInFull = (evidence: Evidence): Set<number> =>
  evidence.threadsWhere((index) => evidence.has(index, 'uncached-instructions'));

/** From GPT-6.2 `instructions` is never cached, and from GPT-5.6 it cannot carry a breakpoint. */
export const leadInstructions: Repair = {
  name: 'lead-instructions',
  label: 'Move instructions to a first message',
  mends: ['uncached-instructions'],
  altersHistory: true,
  apply(turn) {
    const { system, evidence, index, exchange } = turn;
    if (!system || exchange.api !== 'responses') return null;
    const { family } = at(evidence.analysis.outlooks, index);
    const needsMarker =
      family.caching === 'breakpoints' && !family.instructionsLast && !turn.head.length && sharesHead(turn);
    if (!needsMarker && !evidence.survey(threadsBilledInFull).has(evidence.rootOf(index))) return null;
    const { steady, changing } = splitChanging(turn, system);
    if (!steady) return null;
    turn.lead = itemFor(turn, 'history', { role: 'developer', content: textOf(steady) });
    turn.system = changing.length ? itemFor(turn, 'system', changing.join('\n')) : null;
    if (!turn.system) turn.fields = omit(turn.fields, 'instructions');
    if (family.instructionsLast && turn.parent) {
      turn.caveats.push(
        'A thread that is under way loses its earlier reasoning once, when a message is put before it.',
      );
    }
    const rest = changing.length ? ' The lines that change stay in instructions.' : '';
    return `Gives the instructions once, as the first developer message, where they can be cached.${rest}`;
  },
};
