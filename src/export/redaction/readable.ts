import type { SavedCapture } from '../saved/schema.ts';
import { STAND_IN } from './stand-ins.ts';

/** Each text that can still be read in a redacted document, longest first, with … for a stand-in inside one. */
export function readableTexts({ exchanges, notes, ...tables }: SavedCapture): string[] {
  const texts = new Set(notes.map(({ text }) => text));
  const collect = (value: unknown): void => {
    if (typeof value === 'object' && value) for (const inner of Object.values(value)) collect(inner);
    if (typeof value !== 'string') return;
    const rest = value.replace(STAND_IN, '…').replace(/\/\d+/g, '/n');
    if (/[^…\s\d]/.test(rest)) texts.add(rest);
  };
  // A key is a number in hexadecimal.
  collect([tables, exchanges.map(({ key: _, ...exchange }) => exchange)]);
  return [...texts].sort((a, b) => b.length - a.length || a.localeCompare(b, 'en'));
}
