import { UnreadableInput } from '../model/errors.ts';
import type { Json } from '../model/json.ts';
import type { TrafficRecord } from '../model/record.ts';
import { formatBytes } from '../model/wording.ts';

export const LIMITS = {
  /** One entry, line or body, which must fit in a string. */
  entryBytes: 256_000_000,
  /** Lists and objects inside one another. Everything downstream may recurse this far. */
  depth: 256,
  /** All that one compressed file unpacks to. */
  unpackedBytes: 8_000_000_000,
  /** A zip archive, which is held in memory as it is. */
  archiveBytes: 1_000_000_000,
} as const;

export const TOO_DEEP = `Its JSON is nested deeper than the limit of ${LIMITS.depth} levels.`;

/** Reading stops here, whatever the format. */
export class PastLimit extends UnreadableInput {
  constructor(what: string, limit: number) {
    super(`${what} is larger than the limit of ${formatBytes(limit)}.`);
  }
}

function valueExceeds(value: Json | undefined, room: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (room === 0) return true;
  if (Array.isArray(value)) {
    for (const element of value) if (valueExceeds(element, room - 1)) return true;
  } else {
    for (const key in value) if (typeof value[key] === 'object' && valueExceeds(value[key], room - 1)) return true;
  }
  return false;
}

/** For JSON, or a stream of events that hold JSON. */
function textExceeds(text: string): boolean {
  if (!/^\s*([[{:]|event:|data:|id:|retry:)/.test(text)) return false;
  let depth = 0;
  let quoted = false;
  for (let i = 0; i < text.length; i++) {
    const char = text[i];
    if (char === '\n') quoted = false;
    else if (char === '"') quoted = !quoted;
    else if (quoted) i += char === '\\' ? 1 : 0;
    else if (char === '}' || char === ']') depth = Math.max(0, depth - 1);
    else if ((char === '{' || char === '[') && ++depth > LIMITS.depth) return true;
  }
  return false;
}

const tooDeep = (body: Json | undefined): boolean =>
  typeof body === 'string' ? textExceeds(body) : valueExceeds(body, LIMITS.depth);

/** A saved capture's tables hold a body's fields two levels deeper than the body did. */
export const savedTooDeep = (document: Json): boolean => valueExceeds(document, LIMITS.depth + 2);

export function nestsTooDeep(record: TrafficRecord): boolean {
  if (record.kind === 'socket') return record.frames.some((frame) => tooDeep(frame.data));
  return tooDeep(record.requestBody) || tooDeep(record.responseBody) || tooDeep(record.responseEvents);
}
