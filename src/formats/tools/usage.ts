import { isObject, type Json, type JsonObject } from '../../model/json.ts';
import { numberOf } from '../fields.ts';
import type { TokenCounts } from '../logs/dialects.ts';
import { plainName } from '../logs/fields.ts';

/** How the paths of each count end, across tracing tools, without punctuation. */
const SPELLINGS: Record<keyof TokenCounts, RegExp> = {
  input_tokens: /^(input|prompt)(tokens)?(total)?$/,
  cached_tokens: /(cacheread|cached)(input)?(tokens)?$/,
  cache_write_tokens: /cache(write|creation)(input)?(tokens)?$/,
  output_tokens: /^(output|completion)(tokens)?(total)?$/,
  reasoning_tokens: /reasoning(output)?(tokens)?$/,
};

function numbersIn(usage: JsonObject): Array<[name: string, count: number]> {
  const flat = Object.entries(usage).flatMap(
    ([key, value]): Array<[string, Json | undefined]> =>
      isObject(value) ? Object.entries(value).map(([inner, count]) => [key + inner, count]) : [[key, value]],
  );
  return flat.flatMap(([name, value]) => {
    const count = numberOf(value);
    return count === null ? [] : [[plainName(name), count]];
  });
}

/** Token counts in any tool's spelling, with cache reads and writes inside the input count. */
export function countsIn(usage: JsonObject): TokenCounts {
  const numbers = numbersIn(usage);
  const counts: TokenCounts = Object.fromEntries(
    Object.entries(SPELLINGS).map(([field, spelling]) => [field, numbers.find(([name]) => spelling.test(name))?.[1]]),
  );
  const cache = (counts.cached_tokens ?? 0) + (counts.cache_write_tokens ?? 0);
  // Some tools pass on Anthropic's input count, which leaves the cache out.
  if (typeof counts.input_tokens === 'number' && cache > counts.input_tokens) counts.input_tokens += cache;
  return counts;
}
