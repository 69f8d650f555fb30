import { asObject, asString } from '../../model/json.ts';
import { headersOf } from '../fields.ts';
import { literalAt } from '../logs/literal.ts';
import { bodyIn, type Pasted } from './command.ts';

export function readFetch(text: string, start: number): Pasted {
  const opening = text.indexOf('(', start);
  const { value, end } = literalAt(text, opening);
  // Code with variables in it is left to the search for bare bodies.
  if (!Array.isArray(value)) return { end: opening + 1, side: 'request' };
  const { method, headers, body } = asObject(value[1]);
  const request = typeof body === 'string' ? bodyIn(body) : (body ?? undefined);
  const call = {
    url: asString(value[0]),
    method: asString(method) ?? 'GET',
    requestHeaders: headersOf(headers),
    request,
  };
  return { end, side: 'request', call };
}
