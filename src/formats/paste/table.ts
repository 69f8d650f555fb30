import type { Format, TextFormat } from '../format.ts';
import { layoutOf } from '../logs/csv.ts';
import { hasLoggerLines } from '../logs/lines.ts';
import { literalsIn } from '../logs/literal.ts';
import { mentionsCall } from '../logs/shapes.ts';
import { isBare, PASTE_KINDS, readPaste } from './paste.ts';

const isLog = (head: string): boolean => hasLoggerLines(head) || layoutOf(head) !== undefined;

function holdsBodies(head: string): boolean {
  const literals = [...literalsIn(head)];
  // JSON Lines may be large, and are read row by row as a log.
  const isJsonLines = /^\s*(\{".*\}\s*\n){2}/.test(head) && !/\n\s*[^\s{]/.test(head);
  if (isJsonLines) return false;
  const isUnread = literals.some(({ start, end, value }) => !value && mentionsCall(head.slice(start, end + 40)));
  const holdsRows = literals.some(({ start, end, value }) => value && mentionsCall(head.slice(start, end)));
  return literals.some(({ value }) => isBare(value)) || (isUnread && !holdsRows && !/^\s*\[/.test(head));
}

const pasteNamed = (name: string, holds: (head: string) => boolean): TextFormat => ({
  kind: 'text',
  name,
  recognises: (head) => holds(head) && !isLog(head),
  read: readPaste,
});

/** All read the same mix of pieces. They differ in what the paste is called. */
export const PASTE_FORMATS: readonly Format[] = [
  ...PASTE_KINDS.map(({ name, start }) =>
    pasteNamed(name, (head) => start.test(head) && !/^\s*\[?\s*\{".*\}\s*\n\s*\{"/.test(head)),
  ),
  pasteNamed('Pasted bodies', holdsBodies),
];
