import { asObject, omit } from '../../model/json.ts';
import { at } from '../../model/lists.ts';
import { type Evidence, isKind } from '../evidence.ts';
import type { Repair } from '../turn.ts';
import { remark } from './place-breakpoints.ts';

// The finding is a warning only where the longer lifetime would have been cheaper.
const expiringThreads = (evidence: Evidence): Set<number> =>
  evidence.threadsWhere((index) =>
    evidence.findingsAt(index).some((finding) => isKind(finding, 'cache-miss/expired') && finding.severity !== 'info'),
  );

export const longerLifetime: Repair = {
  name: 'longer-lifetime',
  label: 'Ask for a longer cache lifetime',
  mends: ['cache-miss/expired'],
  apply(turn) {
    const { evidence, index, exchange, fields } = turn;
    const { caching, lifetimes } = at(evidence.analysis.outlooks, index).family;
    const ttl = lifetimes[1]?.name;
    if (!ttl || !evidence.survey(expiringThreads).has(evidence.rootOf(index))) return null;
    if (exchange.api === 'messages') remark(turn, ttl);
    else if (exchange.api === 'responses' && caching === 'breakpoints') {
      turn.fields = {
        ...omit(fields, 'prompt_cache_retention'),
        prompt_cache_options: { ...asObject(fields.prompt_cache_options), ttl },
      };
    } else return null;
    turn.caveats.push(`The provider keeps the cached prompt for ${ttl}, and writing it costs more.`);
    return `Asks for the cache’s ${ttl} lifetime, which outlasts the gaps between turns.`;
  },
};
