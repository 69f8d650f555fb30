import { isObject, type Json, type JsonObject } from '../../model/json.ts';
import type { Step } from '../types.ts';
import { placeholderIn } from './target.ts';

// JSON lets these through, and a terminal or an editor would act on them or hide them.
const UNSAFE_TO_SHOW = /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;

/** JSON text. As a string literal it means the same in JavaScript and in Python. */
export const safeJson = (value: Json, indent?: number): string =>
  JSON.stringify(value, null, indent).replace(
    UNSAFE_TO_SHOW,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

export interface Syntax {
  readonly indent: string;
  readonly key: (name: string) => string;
  readonly constant: (value: null | boolean) => string;
}

export function literalOf(value: Json, syntax: Syntax, depth = 0): string {
  if (value === null || typeof value === 'boolean') return syntax.constant(value);
  if (Array.isArray(value))
    return block(
      '[',
      value.map((element) => literalOf(element, syntax, depth + 1)),
      ']',
      syntax,
      depth,
    );
  if (!isObject(value)) return safeJson(value);
  const entries = entriesOf(value).map(
    ([name, inner]) => `${syntax.key(name)}: ${literalOf(inner, syntax, depth + 1)}`,
  );
  return block('{', entries, '}', syntax, depth);
}

const entriesOf = (object: JsonObject): Array<[string, Json]> =>
  Object.entries(object).filter((entry): entry is [string, Json] => entry[1] !== undefined);

export function block(open: string, entries: readonly string[], close: string, { indent }: Syntax, depth = 0): string {
  if (!entries.length) return open + close;
  return `${open}\n${entries.map((entry) => `${indent.repeat(depth + 1)}${entry},\n`).join('')}${indent.repeat(depth)}${close}`;
}

/** The fields of a step's body as source code, with a variable in place of the plan's conversation. */
export function fieldsOf(
  step: Step,
  syntax: Syntax,
  variable: string,
  depthOf = (_: string) => 1,
): Array<[name: string, code: string]> {
  return entriesOf(step.body).map(([name, value]) => [
    name,
    name === 'conversation' && placeholderIn(step) ? variable : literalOf(value, syntax, depthOf(name)),
  ]);
}

/** The official SDKs name their methods after the path. */
export function methodOf({ path }: Step): string {
  const words = path.split('/').filter((word) => /^\w+$/.test(word));
  return (words.at(-1) === 'compact' ? words : [...words, 'create']).join('.');
}
