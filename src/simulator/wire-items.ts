import { asArray, asObject, asString, type Json, type JsonObject } from '../model/json.ts';

export const typeOf = (item: JsonObject): string =>
  asString(item.type) ?? ('role' in item ? 'message' : 'item_reference');

export const isUserMessage = (item: JsonObject): boolean => typeOf(item) === 'message' && item.role === 'user';

/** An `input`, in either of its forms, as a list. */
export const itemsOf = (input: Json | undefined): JsonObject[] =>
  typeof input === 'string' ? [{ role: 'user', content: input }] : asArray(input).map(asObject);

/** The words of a message, the arguments of a call or the text of a result. */
export function wordsOf(item: JsonObject): string {
  const content = item.content ?? item.arguments ?? item.input ?? item.output;
  if (typeof content === 'string') return content;
  return asArray(content)
    .map((part) => asString(asObject(part).text) ?? '')
    .join('');
}

/** The newest compaction stands for everything before it. */
export const sinceCompaction = (items: readonly JsonObject[]): JsonObject[] =>
  items.slice(
    Math.max(
      0,
      items.findLastIndex((item) => item.type === 'compaction'),
    ),
  );
