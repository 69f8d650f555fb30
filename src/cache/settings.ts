import type { Exchange } from '../model/exchange.ts';
import { dig, isObject, type Json, sortKeys } from '../model/json.ts';
import type { Api } from '../model/record.ts';

/** A request field that changes the hidden part of a prompt. */
export interface Setting {
  readonly pointer: string;
  /** Empty when absent or at its default. */
  readonly value: string;
  /** Anthropic keeps the tools and system text cached through a change of it. */
  readonly historyOnly: boolean;
}

type Row = readonly [pointer: string, ...defaults: string[]];

const OPENAI: Row[] = [['/model'], ['/service_tier', 'auto', 'default'], ['/parallel_tool_calls', 'true']];
const PLAIN_TEXT = '{"type":"text"}';

const SETTINGS: Record<Api, Row[]> = {
  responses: [...OPENAI, ['/reasoning/effort'], ['/text/format', PLAIN_TEXT], ['/text/verbosity', 'medium']],
  chat: [...OPENAI, ['/reasoning_effort'], ['/response_format', PLAIN_TEXT], ['/verbosity', 'medium']],
  messages: [
    ['/model'],
    ['/speed', 'standard'],
    ['/output_config/format'],
    ['/output_format'],
    ['/output_config/effort', 'high'],
    ['/thinking', '{"type":"disabled"}'],
    ['/tool_choice', '{"type":"auto"}'],
  ],
};

const PATHS = new Map(
  Object.values(SETTINGS).flatMap((rows) => rows.map(([pointer]) => [pointer, pointer.split('/').slice(1)])),
);

/** The model sees the order of keys inside a schema, and nowhere else. */
function withSortedEnvelope(value: Json): Json {
  if (!isObject(value)) return value;
  const fields = Object.entries(sortKeys(value));
  return Object.fromEntries(
    fields.map(([key, inner = null]) => [key, key === 'schema' ? inner : withSortedEnvelope(inner)]),
  );
}

/** The settings that are not at their defaults. */
export function settingsOf({ api, request }: Exchange): Setting[] {
  const settings: Setting[] = [];
  for (const [pointer, ...defaults] of SETTINGS[api]) {
    const stated = dig(request?.fields, ...(PATHS.get(pointer) ?? []));
    if (stated === undefined || stated === null) continue;
    const value = typeof stated === 'string' ? stated : JSON.stringify(withSortedEnvelope(stated));
    if (defaults.includes(value)) continue;
    settings.push({ pointer, value, historyOnly: api === 'messages' && pointer !== '/model' && pointer !== '/speed' });
  }
  return settings;
}
