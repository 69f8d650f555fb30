import { holdsFingerprint } from '../model/credentials.ts';
import type { Item } from '../model/item.ts';
import type { Json, JsonObject } from '../model/json.ts';
import { getOrAdd } from '../model/lists.ts';

const FINGERPRINT =
  'A credential in this payload was replaced by its fingerprint, “[credential …]”. Put the real one back before sending.';
const ROUNDED =
  'A whole number in this payload has 16 digits or more, and may have been rounded as it was read. Check it against your file before sending.';

function caveatsOf(value: Json): string[] {
  let isRounded = false;
  const text = JSON.stringify(value, (_, inner: unknown) => {
    isRounded ||= Number.isInteger(inner) && !Number.isSafeInteger(inner);
    return inner;
  });
  return [...(holdsFingerprint(text) ? [FINGERPRINT] : []), ...(isRounded ? [ROUNDED] : [])];
}

const known = new WeakMap<Item, string[]>();

/** Where a payload cannot be what the client sent, because reading changed it. */
export function inexactCaveats(items: readonly Item[], fields: JsonObject): string[] {
  const found = new Set(caveatsOf(fields));
  for (const item of items) for (const caveat of getOrAdd(known, item, () => caveatsOf(item.value))) found.add(caveat);
  return [...found];
}
