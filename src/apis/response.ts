import { scrubJson } from '../model/credentials.ts';
import type { CacheDiagnostics, Outcome, ProviderError, Response } from '../model/exchange.ts';
import {
  asArray,
  asNumber,
  asObject,
  asString,
  asText,
  dig,
  isObject,
  type Json,
  type JsonObject,
  omit,
  parseJson,
} from '../model/json.ts';
import type { Pool } from '../model/pool.ts';
import type { Api, HttpRecord } from '../model/record.ts';
import { excerpt } from '../model/wording.ts';
import { assembleChat } from './chat-stream.ts';
import { internItem } from './items.ts';
import { assembleMessages } from './messages-stream.ts';
import { assembleResponses } from './responses-stream.ts';
import { type Assembled, looksLikeStream, streamEvents } from './stream.ts';
import { readUsage } from './usage.ts';

const ASSEMBLERS: Record<Api, (events: readonly JsonObject[]) => Assembled> = {
  responses: assembleResponses,
  chat: assembleChat,
  messages: assembleMessages,
};

/** What came back, before its API is known. */
export type Answer = { events: JsonObject[] } | { body: JsonObject } | { text: string };

export function decodeAnswer({ responseBody, responseEvents }: HttpRecord): Answer {
  const text = asString(responseBody) ?? '';
  const value = looksLikeStream(text) ? streamEvents(text) : text ? parseJson(text) : responseBody;
  if (isObject(value)) return { body: value };
  const events = (asArray(value).length ? asArray(value) : (responseEvents ?? [])).filter(isObject);
  return events.length ? { events } : { text };
}

function readError(body: JsonObject, failed: boolean): ProviderError | null {
  const error = body.error || (failed ? (body.detail ?? body.message) : null);
  if (!error) return null;
  if (!isObject(error)) return { message: asText(error), code: null, param: null };
  // OpenRouter says only "Provider returned error", and passes the provider's own body along as text.
  const relayed = readError(asObject(parseJson(asString(dig(error, 'metadata', 'raw')) ?? '')), true);
  if (relayed?.message) return relayed;
  const code = asText(error.code ?? dig(error, 'details', 'error_code') ?? error.type) || null;
  return { message: asText(error.message), code, param: asString(error.param) };
}

function readDiagnostics(body: JsonObject): CacheDiagnostics | null {
  const openai = asObject(body.prompt_cache_diagnostics);
  if (typeof openai.type === 'string') {
    return {
      verdict: openai.type,
      reason: asString(openai.reason),
      missedTokens: asNumber(openai.cache_missed_tokens),
    };
  }
  const { type, cache_missed_input_tokens: missed } = asObject(dig(body, 'diagnostics', 'cache_miss_reason'));
  if (typeof type !== 'string') return null;
  return type.endsWith('_changed')
    ? { verdict: 'cache_miss', reason: type, missedTokens: asNumber(missed) }
    : { verdict: type, reason: null, missedTokens: null };
}

function readDroppedReasoning(body: JsonObject): Response['droppedReasoning'] {
  return asArray(body.input_transformations)
    .map(asObject)
    .filter(({ type, action }) => action === 'removed' || type === 'thinking_dropped')
    .map(({ id, path, reason }) => ({ item: asText(id ?? path), reason: asText(reason) }));
}

/** Parts the output from the other fields. */
function splitOutput(api: Api, body: JsonObject): [output: Json[], rest: JsonObject] {
  if (api === 'responses') {
    const output = asArray(body.output);
    return [output, { ...omit(body, 'instructions', 'tools', 'output_text'), ...(output.length && { output: null }) }];
  }
  if (api === 'messages') {
    const { content } = body;
    return asArray(content).length ? [[{ role: 'assistant', content }], { ...body, content: null }] : [[], body];
  }
  const [first = {}, ...others] = asArray(body.choices).map(asObject);
  if (!isObject(first.message)) return [[], body];
  return [[{ role: 'assistant', ...first.message }], { ...body, choices: [{ ...first, message: null }, ...others] }];
}

export interface Reply {
  response: Response | null;
  outcome: Outcome;
}

export function readReply(pool: Pool, api: Api, answer: Answer, status: number | null): Reply {
  const failed = status !== null && status >= 400;
  if ('text' in answer && !(failed && answer.text)) return { response: null, outcome: failed ? 'rejected' : 'unknown' };
  const streamed = 'events' in answer;
  const assembled: Assembled = streamed
    ? ASSEMBLERS[api](answer.events)
    : { body: 'body' in answer ? answer.body : { error: excerpt(answer.text, 500) }, finished: true };

  const [output, rest] = splitOutput(api, assembled.body);
  const fields = scrubJson(rest);
  const response: Response = {
    id: asString(fields.id),
    aliases: assembled.aliases ?? [],
    fields,
    output: output.map((item) => internItem(pool, api, 'history', item)),
    ciphertexts: assembled.ciphertexts ?? {},
    usage: readUsage(api, fields.usage),
    error: readError(fields, failed),
    streamed,
    diagnostics: readDiagnostics(fields),
    droppedReasoning: readDroppedReasoning(fields),
  };
  // Many refusals arrive inside an HTTP 200.
  if (failed || (response.error && !output.length)) return { response, outcome: 'rejected' };
  if (!assembled.finished || fields.status === 'queued' || fields.status === 'in_progress') {
    return { response, outcome: 'open' };
  }
  return { response, outcome: 'final' };
}
