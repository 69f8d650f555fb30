import { FIELD_NAMES } from '../model/body.ts';
import { scrubJson } from '../model/credentials.ts';
import type { Request } from '../model/exchange.ts';
import { asArray, asString, dig, type Json, type JsonObject } from '../model/json.ts';
import type { Pool } from '../model/pool.ts';
import type { Api } from '../model/record.ts';
import { internItem } from './items.ts';

/** An ID as the client gave it. A number or an object in its place is kept, so that a rule can say so. */
function idOf(value: Json | undefined): string | null {
  if (value === undefined || value === null) return null;
  return typeof value === 'string' ? value : JSON.stringify(value);
}

export function readRequest(pool: Pool, api: Api, body: JsonObject): Request {
  const names = FIELD_NAMES[api];
  const history = body[names.input];
  const inputIsText = typeof history === 'string';
  const messages = inputIsText ? [{ role: 'user', content: history }] : asArray(history);
  const input = messages.map((item) => internItem(pool, api, 'history', item));
  const tools = asArray(body.tools).map((tool) => internItem(pool, api, 'tool', tool));
  const systemValue = names.system && body[names.system];
  const system = systemValue ? internItem(pool, api, 'system', systemValue) : null;

  const pooled = [input.length && names.input, tools.length && 'tools', system && names.system];
  const rest = Object.entries(body).map(([key, value]) => {
    if (pooled.includes(key)) return [key, null];
    return [key, value && typeof value === 'object' ? pool.share(value) : value];
  });
  const fields: JsonObject = scrubJson(Object.fromEntries(rest));

  const parent = api === 'messages' ? dig(fields, 'thread', 'previous_message_id') : fields.previous_response_id;
  const conversation = asString(dig(fields, 'conversation', 'id')) ?? idOf(fields.conversation);
  return {
    fields,
    system,
    tools,
    input,
    inputIsText,
    parentId: api === 'chat' ? null : idOf(parent),
    conversationId: api === 'responses' ? conversation || null : null,
  };
}
