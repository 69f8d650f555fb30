import type { Exchange, Request, Response } from './exchange.ts';
import type { Item } from './item.ts';
import { asArray, asObject, dig, type Json, type JsonObject } from './json.ts';
import type { Api } from './record.ts';

/** What each API calls the pooled fields of a request. */
export const FIELD_NAMES: Record<Api, { system: string | null; input: string }> = {
  responses: { system: 'instructions', input: 'input' },
  chat: { system: null, input: 'messages' },
  messages: { system: 'system', input: 'messages' },
};

export const API_PATHS: Record<Api, string> = {
  responses: '/responses',
  chat: '/chat/completions',
  messages: '/messages',
};

const valuesOf = (items: readonly Item[]): Json[] => items.map((item) => item.value);

/** The body as it was sent. Its items are the pool's own objects: copy before changing one. */
export function requestBody(api: Api, request: Request): JsonObject {
  const names = FIELD_NAMES[api];
  const body = { ...request.fields };
  if (names.system && request.system) body[names.system] = request.system.value;
  if (request.tools.length) body.tools = valuesOf(request.tools);
  if (request.input.length) {
    body[names.input] = request.inputIsText ? dig(request.input[0]?.value, 'content') : valuesOf(request.input);
  }
  return body;
}

/** The response as one JSON body, even if it was streamed. */
export function responseBody(api: Api, { fields, output }: Response): JsonObject {
  const message = output[0]?.value;
  if (message === undefined) return fields;
  if (api === 'responses') return { ...fields, output: valuesOf(output) };
  if (api === 'messages') return { ...fields, content: dig(message, 'content') };
  const [first, ...others] = asArray(fields.choices);
  return { ...fields, choices: [{ ...asObject(first), message }, ...others] };
}

/** JSON Pointer to an item of the input, in the body as it was sent. */
export function inputPointer({ api, request }: Exchange, index: number, blockPath = ''): string {
  const field = `/${FIELD_NAMES[api].input}`;
  return request?.inputIsText ? field : `${field}/${index}${blockPath}`;
}

export const systemPointer = ({ api }: Exchange): string => `/${FIELD_NAMES[api].system}`;

export const parentPointer = ({ api }: Exchange): string =>
  api === 'messages' ? '/thread/previous_message_id' : '/previous_response_id';
