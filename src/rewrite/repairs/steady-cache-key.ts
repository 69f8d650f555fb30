import type { Json } from '../../model/json.ts';
import { at } from '../../model/lists.ts';
import type { Evidence } from '../evidence.ts';
import type { Repair } from '../turn.ts';

/** For each exchange, the key that its prefix was first cached under. */
function steadyKeys(evidence: Evidence): Array<Json | undefined> {
  const { capture, outlooks } = evidence.analysis;
  const threads = evidence.threadsWhere((index) => evidence.has(index, 'cache-miss/key-changed'));
  const keys: Array<Json | undefined> = [];
  for (const [index, { request }] of capture.exchanges.entries()) {
    const root = evidence.rootOf(index);
    const { baseline } = at(outlooks, index);
    const follows = root === index ? (evidence.has(index, 'cache-miss/key-changed') ? baseline : null) : root;
    keys.push(follows !== null && threads.has(root) ? keys[follows] : request?.fields.prompt_cache_key);
  }
  return keys;
}

export const steadyCacheKey: Repair = {
  name: 'steady-cache-key',
  label: 'Keep one cache key',
  mends: ['cache-miss/key-changed'],
  apply(turn) {
    const key = turn.evidence.survey(steadyKeys)[turn.index];
    if (key === turn.fields.prompt_cache_key) return null;
    turn.fields = { ...turn.fields, prompt_cache_key: key };
    return 'Uses the prompt_cache_key under which this prefix was first cached.';
  },
};
