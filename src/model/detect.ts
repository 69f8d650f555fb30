import { asArray, asObject, asString, isObject, type Json, matches } from './json.ts';
import type { Api } from './record.ts';

/** The path of a URL, or of a bare path, without its query or a closing slash. */
export const pathOf = (url: string): string => url.replace(/^\w+:\/\/[^/?#]*|[?#].*$/g, '').replace(/\/+$/, '');

export const hostOf = (url: string): string | null =>
  /^\w+:\/\/(?:[^/?#]*@)?([^/?#]+)/.exec(url)?.[1]?.toLowerCase() ?? null;

/** The API whose model call this URL names. Hosts say nothing: gateways serve every API. */
export function apiOfUrl(url: string): Api | null {
  const path = pathOf(url);
  if (/(^|\/)responses(\/compact)?$/.test(path)) return 'responses';
  if (/(^|\/)chat\/completions$/.test(path)) return 'chat';
  if (/(^|\/)v1\/messages$|^\/?messages$|\/anthropic\/.*:(stream)?rawPredict$/i.test(path)) return 'messages';
  return null;
}

const ANTHROPIC_BLOCK = /^(tool_use|tool_result|thinking|redacted_thinking|image|document)$/;
const RESPONSES_FIELDS = ['previous_response_id', 'conversation', 'instructions'];

export function apiOfRequest(body: Json | undefined): Api | null {
  if (!isObject(body) || 'object' in body) return null;
  if (Array.isArray(body.messages)) {
    const messages = body.messages.map(asObject);
    if (!messages.some((message) => 'role' in message)) return null;
    const anthropic =
      'system' in body ||
      'anthropic_version' in body ||
      asArray(body.tools).some((tool) => 'input_schema' in asObject(tool)) ||
      messages.some(({ content }) => asArray(content).some((part) => matches(ANTHROPIC_BLOCK, asObject(part).type)));
    const chat = messages.some((message) => matches(/^(system|developer|tool)$/, message.role) || message.tool_calls);
    return anthropic || (!chat && /^claude/.test(asString(body.model) ?? '')) ? 'messages' : 'chat';
  }
  if ('model' in body && RESPONSES_FIELDS.some((field) => field in body)) return 'responses';
  if (asArray(body.input).some((item) => 'role' in asObject(item) || 'call_id' in asObject(item))) return 'responses';
  if (typeof body.input !== 'string') return null;
  // Embeddings, moderation and speech also take a model and an input.
  const model = asString(body.model);
  const generates = model ? !/embed|moderation|tts/i.test(model) && !('voice' in body) : 'previous_response_id' in body;
  return generates ? 'responses' : null;
}

/** From a whole response, or from one event of its stream. */
export function apiOfResponse(body: Json | undefined): Api | null {
  const { object, type, role, choices, id, output } = asObject(body);
  if (object === 'response' || object === 'response.compaction' || matches(/^response\./, type)) return 'responses';
  if (matches(/^resp_/, id) && Array.isArray(output)) return 'responses';
  if (matches(/^chat\.completion/, object)) return 'chat';
  if (asArray(choices).some((choice) => 'message' in asObject(choice) || 'delta' in asObject(choice))) return 'chat';
  if (matches(/^(message_(start|delta|stop)|content_block_\w+)$/, type)) return 'messages';
  return type === 'message' && role === 'assistant' && 'model' in asObject(body) ? 'messages' : null;
}
