import type { Usage } from '../model/exchange.ts';
import { asNumber, asObject, dig, type Json, matches } from '../model/json.ts';
import type { Api } from '../model/record.ts';

/** Some loggers write every number as a string. */
const asCount = (value: Json | undefined): number | null =>
  matches(/^\d{1,12}$/, value) ? Number(value) : typeof value === 'number' && value >= 0 ? asNumber(value) : null;

export function readUsage(api: Api, value: Json | undefined): Usage | null {
  const usage = asObject(value);
  const count = (...path: string[]): number | null => asCount(dig(usage, ...path));
  // Gateways mix the two OpenAI spellings, so either is read on either API.
  const stated = count('input_tokens') ?? count('prompt_tokens');
  if (stated === null) return null;
  const output = count('output_tokens') ?? count('completion_tokens') ?? 0;
  const reasoning = asCount(dig(usage.output_tokens_details ?? usage.completion_tokens_details, 'reasoning_tokens'));
  const details = asObject(usage.input_tokens_details ?? usage.prompt_tokens_details);
  const cached = asCount(details.cached_tokens) ?? count('prompt_cache_hit_tokens') ?? count('cache_read_input_tokens');
  const cacheWrite = asCount(details.cache_write_tokens) ?? count('cache_creation_input_tokens');
  const longCacheWrite =
    asCount(dig(details, 'cache_write_tokens_details', 'ttl_12h_tokens')) ??
    count('cache_creation', 'ephemeral_1h_input_tokens');
  // Anthropic alone leaves reads and writes out of its input count.
  const input = api === 'messages' ? stated + (cached ?? 0) + (cacheWrite ?? 0) : stated;
  return { input, cached, cacheWrite, longCacheWrite, output, reasoning };
}
