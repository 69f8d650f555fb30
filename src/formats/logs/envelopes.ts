import { asArray, asObject, isObject, type Json, type JsonObject } from '../../model/json.ts';
import type { Row } from '../format.ts';
import { isRequestBody, isResponseBody } from './shapes.ts';

const LIST_NAME =
  /^(events|logEvents|data|results?|streams|values|hits|rows|records|logs|items|entries|calls|turns|requests)$/i;
const DEEPEST = 4;

/** Loki writes a row as `[time, line]`, and CloudWatch Insights as a list of `{field, value}`. */
function rowOfList(list: Json[]): JsonObject | undefined {
  const [timestamp, message] = list;
  if (typeof timestamp === 'string' && typeof message === 'string') return { timestamp, message };
  const cells = list.map(asObject);
  if (!cells.length || !cells.every(({ field }) => typeof field === 'string')) return undefined;
  return Object.fromEntries(cells.map(({ field, value }) => [field, value]));
}

/** The rows inside the answer of a log platform's API, or else the row itself. */
export function* rowsIn({ value, where }: Row, depth = 0): Generator<Row> {
  const holdsRows = (inner: Json | undefined): boolean =>
    asArray(inner).some((element) => typeof element === 'object' && element !== null);
  const isBody = isRequestBody(value) || isResponseBody(value);
  const [, inner] =
    Object.entries(isBody ? {} : asObject(value)).find(
      ([key, field]) =>
        LIST_NAME.test(key) && (holdsRows(field) || holdsRows(asObject(field).result ?? asObject(field).hits)),
    ) ?? [];
  const row = Array.isArray(value) ? rowOfList(value) : undefined;
  const list = row ? undefined : Array.isArray(value) ? value : inner;
  // A row that merely has a list among many fields is no envelope.
  if (!list || depth > DEEPEST || (isObject(value) && 'model' in value)) yield { value: row ?? value, where };
  else if (!Array.isArray(list)) yield* rowsIn({ value: list, where }, depth + 1);
  else
    for (const [index, element] of list.entries())
      yield* rowsIn({ value: element, where: `${where}, row ${index + 1}` }, depth + 1);
}
