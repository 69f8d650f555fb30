import type { JsonObject } from '../model/json.ts';
import { isUserMessage, wordsOf } from './wire-items.ts';

/** What the model is given. */
export interface Question {
  readonly request: JsonObject;
  /** Inherited plus sent, less what was compacted. */
  readonly context: readonly JsonObject[];
}

export interface Answer {
  /** The provider adds item IDs, call IDs and ciphertext. */
  readonly output: readonly JsonObject[];
  /** For an answer that was recorded: it keeps this response ID, and its items stay exactly as they are. */
  readonly recordedId?: string;
}

export type Answerer = (question: Question) => Answer;

export const say = (text: string): JsonObject => ({
  type: 'message',
  role: 'assistant',
  content: [{ type: 'output_text', text, annotations: [] }],
});

export const callTool = (name: string, values: JsonObject): JsonObject => ({
  type: 'function_call',
  name,
  arguments: JSON.stringify(values),
});

export const think = (): JsonObject => ({ type: 'reasoning', summary: [] });

/** A word of six or more characters that mixes letters and digits, as a random marker does. */
const markersIn = (item: JsonObject): string[] =>
  (wordsOf(item).match(/[\w-]{6,}/g) ?? []).filter((word) => /\d/.test(word) && /[a-z]/i.test(word));

/** A model with nothing but memory: it repeats the marker of an earlier user message, if its context holds one. */
export const recallMarker: Answerer = ({ context }) => {
  const [newest = [], ...earlier] = context.filter(isUserMessage).map(markersIn).reverse();
  if (newest.length) return { output: [say('Noted.')] };
  return { output: [say(earlier.flat()[0] ?? 'This is a simulated answer. I have not been given a marker.')] };
};
