import { sumOf } from '../model/lists.ts';
import { excerpt } from '../model/wording.ts';

const QUOTED_LENGTH = 120;
const LEAST_SHARED_TEXT = 0.8;

export function firstDifference(a: string, b: string): number {
  const end = Math.min(a.length, b.length);
  let offset = 0;
  while (offset < end && a.charCodeAt(offset) === b.charCodeAt(offset)) offset++;
  return offset;
}

/** The line around a character, or for a long line the stretch around it. */
export function lineAt(text: string, offset: number): string {
  // Where one text ends and the other goes on with a new line, that line is the change.
  const place =
    text[offset] === '\n' ? offset + (/^\n+/.exec(text.slice(offset, offset + 8))?.[0].length ?? 0) : offset;
  const start = place === 0 ? 0 : text.lastIndexOf('\n', place - 1) + 1;
  const end = text.indexOf('\n', place);
  const line = text.slice(start, end < 0 ? text.length : end);
  if (line.length <= QUOTED_LENGTH || place - start <= QUOTED_LENGTH / 2) return excerpt(line, QUOTED_LENGTH);
  return `…${excerpt(line.slice(place - start - QUOTED_LENGTH / 3).replace(/^[\udc00-\udfff]/, ''), QUOTED_LENGTH)}`;
}

const DAY_OR_MONTH =
  '\\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.? \\d{1,2})\\b';
const VOLATILE_VALUE = new RegExp(
  [
    '\\d{1,2}:\\d{2}[\\d:.]*Z?', // a clock
    '\\d{4}[-/.]\\d{1,2}[-/.]\\d{1,2}T?|\\d{1,2}[-/.]\\d{1,2}[-/.]\\d{2,4}',
    '\\d+ ?[年月日时時点分秒년월일시]|星期.|.曜日',
    DAY_OR_MONTH,
    '\\b(?=[\\w-]{0,40}\\d)[\\w-]{8,}', // a UUID, a nonce, a hash or epoch time
    '(?:[a-z]:\\\\|~?/)[\\w.-]+(?:[/\\\\][\\w.-]+)+', // a path
  ].join('|'),
  'gi',
);
const GIT_STATUS =
  /^\s*(?:[MADRU?]{1,2} +\S+$|modified:|new file:|deleted:|on branch |(?:current |git )?branch:|git status)/i;
const COUNTS_SOMETHING =
  /\b(turn|step|count|remaining|left|request|iteration|attempt|token|budget|message|time|date)s?\b|#\d/i;
const LONGEST_BARE_COUNTER_LINE = 40;

const valuesIn = (line: string): string => (line.match(VOLATILE_VALUE) ?? []).join();

/** Whether a changed line holds a clock, date, UUID, nonce, counter, path or git status, and that is what changed. */
export function isVolatileChange(before: string, after: string): boolean {
  if (valuesIn(before) !== valuesIn(after) || GIT_STATUS.test(before) || GIT_STATUS.test(after)) return true;
  const onlyNumbersDiffer = before !== after && before.replace(/\d+/g, '0') === after.replace(/\d+/g, '0');
  return onlyNumbersDiffer && (after.length <= LONGEST_BARE_COUNTER_LINE || COUNTS_SOMETHING.test(after));
}

/** Whether two texts are the same but for a few sentences. */
export function isNearlyEqual(a: string, b: string): boolean {
  const sentencesOf = (text: string): string[] => text.split(/\n|(?<=[.。]) ?(?!\d)/);
  const known = new Set(sentencesOf(a));
  const shared = sumOf(sentencesOf(b), (sentence) => (known.has(sentence) ? sentence.length + 1 : 0));
  return shared >= LEAST_SHARED_TEXT * Math.max(a.length, b.length);
}
