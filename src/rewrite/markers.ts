import type { Item } from '../model/item.ts';
import { asArray, asObject, isObject, type Json, omit } from '../model/json.ts';
import { itemFor, type Turn } from './turn.ts';

export const isMarked = (item: Item): boolean => item.blocks.some((block) => block.marker);

function unmark(value: Json): Json {
  if (Array.isArray(value)) return value.map(unmark);
  if (!isObject(value)) return value;
  const bare = omit(value, 'cache_control', 'prompt_cache_breakpoint');
  for (const field of ['content', 'output']) if (Array.isArray(bare[field])) bare[field] = unmark(bare[field]);
  return bare;
}

export const unmarked = (turn: Turn, item: Item): Item =>
  isMarked(item) ? itemFor(turn, item.slot, unmark(item.value)) : item;

/** The item with a cache marker on its last part. */
export function marked(turn: Turn, item: Item, marker: Json): Item {
  const field = item.api === 'messages' ? 'cache_control' : 'prompt_cache_breakpoint';
  const markLast = (content: Json | undefined): Json => {
    const type = item.api === 'responses' ? 'input_text' : 'text';
    const parts = typeof content === 'string' ? [{ type, text: content }] : asArray(content);
    return [...parts.slice(0, -1), { ...asObject(parts.at(-1)), [field]: marker }];
  };
  const whole = asObject(item.value);
  if (item.slot === 'tool') return itemFor(turn, 'tool', { ...whole, [field]: marker });
  return itemFor(
    turn,
    item.slot,
    item.slot === 'system' ? markLast(item.value) : { ...whole, content: markLast(whole.content) },
  );
}
