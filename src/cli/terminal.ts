import picocolors from 'picocolors';

export type Colors = ReturnType<typeof picocolors.createColors>;

const { FORCE_COLOR, NO_COLOR, TERM } = process.env;
// picocolors' own test also colours a pipe in CI, and reads FORCE_COLOR=0 as a yes.
const wantsColor = FORCE_COLOR ? FORCE_COLOR !== '0' : Boolean(process.stdout.isTTY) && TERM !== 'dumb';
export const colors: Colors = picocolors.createColors(wantsColor && !NO_COLOR);

const UNPRINTABLE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;
const SHORT_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Captured text as a terminal may show it: control characters are spelled out, as JSON spells them. */
export const printable = (text: string): string =>
  text.replace(
    UNPRINTABLE,
    (character) => SHORT_ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

/** A command's result. */
export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** A remark beside the result, which stays out of a pipe. */
export function tell(text: string): void {
  process.stderr.write(`${text}\n`);
}
