import { asObject, isObject, type Json, type JsonObject } from '../../model/json.ts';
import { literalAt } from './literal.ts';

const OPENING = '{"turnlens_recording":';
const DEEPEST = 3;

/** The line of a recording that an application handed to its logger, wherever in the row the logger put it. */
export function recordedCallIn(value: Json | undefined, depth = 0): JsonObject | undefined {
  if (typeof value === 'string') {
    const start = value.indexOf(OPENING);
    return start < 0 ? undefined : recordedCallIn(asObject(literalAt(value, start).value), DEEPEST);
  }
  if (!isObject(value)) return undefined;
  if (value.turnlens_recording) return value;
  for (const inner of depth < DEEPEST ? Object.values(value) : []) {
    const call = recordedCallIn(inner, depth + 1);
    if (call) return call;
  }
  return undefined;
}
