// An editor lays out all of its text on the page's thread, so the worker hands it only so much.
import { shortHash } from '../../model/hash.ts';
import { formatCount } from '../../model/wording.ts';

const LONGEST_TEXT = 40_000;
const LONGEST_ENCODED = 400;
const LONGEST_DOCUMENT = 400_000;
const ENCODED = /^(data:[^,]*,)?[\w+/=-]+$/;

/** Keeps both ends. The hash of the middle lets a diff show that it differs. */
function cutMiddle(text: string, kept: number, separator: string): string {
  if (text.length <= kept) return text;
  const middle = text.slice(kept / 2, -kept / 2);
  const mark = `[… ${formatCount(middle.length)} characters not shown, hash ${shortHash(middle)} …]`;
  return [text.slice(0, kept / 2), mark, text.slice(-kept / 2)].join(separator);
}

/** One text of a prompt, short enough to show. Base64 is cut much sooner, as nobody reads it. */
export function shortenText(text: string): string {
  const isEncoded = text.length > LONGEST_ENCODED && ENCODED.test(text.slice(0, LONGEST_ENCODED));
  return isEncoded ? cutMiddle(text, 80, '') : cutMiddle(text, LONGEST_TEXT, ' ');
}

export const shortenDocument = (text: string): string => cutMiddle(text, LONGEST_DOCUMENT, '\n');

/** Indented JSON for the screen. It marks what it leaves out, so it is not for copying. */
export function displayJson(value: unknown): string {
  return shortenDocument(
    JSON.stringify(value ?? null, (_, inner) => (typeof inner === 'string' ? shortenText(inner) : inner), 2),
  );
}
