import { inputPointer } from '../model/body.ts';
import type { Exchange } from '../model/exchange.ts';
import type { Block } from '../model/item.ts';
import { excerpt } from '../model/wording.ts';

export const wasAccepted = ({ outcome }: Exchange): boolean => outcome === 'final' || outcome === 'open';

export const isStateful = ({ request }: Exchange): boolean => Boolean(request?.parentId || request?.conversationId);

/** The provider's error, if its code, parameter or message matches. Many errors have no code. */
export function errorMatching({ response }: Exchange, pattern: RegExp): string | undefined {
  const error = response?.error;
  if (!error || !pattern.test(`${error.code} ${error.param} ${error.message.slice(0, 2000)}`)) return undefined;
  return excerpt(error.message || error.code || '', 300);
}

/** The last block of the input whose ID an error quotes. */
export function pointerNamedBy(exchange: Exchange, error: string | undefined): string | null {
  const isNamed = ({ id, callId }: Block): boolean => [id, callId].some((name) => name && error?.includes(name));
  const input = exchange.request?.input ?? [];
  const index = input.findLastIndex((item) => item.blocks.some(isNamed));
  const block = input[index]?.blocks.find(isNamed);
  return block ? inputPointer(exchange, index, block.id ? '' : block.path) : null;
}

/** Equal for requests with equal bodies. */
export function bodyKey({ request, api, scope }: Exchange): string {
  if (!request) return '';
  const ids = [request.tools, request.input].map((items) => items.map((item) => item.id).join());
  return `${api} ${scope.host} ${request.system?.id} ${ids.join(';')} ${JSON.stringify(request.fields)}`;
}

/** Equal for requests to the same agent: the same system text and the same tools. */
export function agentKey({ request }: Exchange): string {
  const [first] = request?.input ?? [];
  const opening = first?.blocks[0]?.role === 'system' || first?.blocks[0]?.role === 'developer' ? first.seen : '';
  return `${request?.system?.seen ?? opening} ${request?.tools.map((tool) => tool.seen).join()}`;
}

export const isSubAgent = ({ requestHeaders }: Exchange): boolean => 'x-openai-subagent' in requestHeaders;
