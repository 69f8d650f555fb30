import { at } from '../../model/lists.ts';
import type { Evidence } from '../evidence.ts';
import type { Repair } from '../turn.ts';

const rekeyedThreads = (evidence: Evidence): Set<number> =>
  evidence.threadsWhere((index) => evidence.has(index, 'cache-miss/key-changed'));

export const steadyCacheKey: Repair = {
  name: 'steady-cache-key',
  label: 'Keep one cache key',
  mends: ['cache-miss/key-changed'],
  apply(turn) {
    const { evidence, index, fields } = turn;
    const root = evidence.rootOf(index);
    const key = at(evidence.analysis.capture.exchanges, root).request?.fields.prompt_cache_key;
    if (key === fields.prompt_cache_key || !evidence.survey(rekeyedThreads).has(root)) return null;
    turn.fields = { ...fields, prompt_cache_key: key };
    return 'Uses the prompt_cache_key with which the thread began.';
  },
};
