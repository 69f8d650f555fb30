import type { Exchange } from '../model/exchange.ts';

const OTHER_KINDS = /^(req_|conv_|msg_|chatcmpl-|cmpl-|rs_|fc_|call_|thread_|run_)/;
const PLACEHOLDER = /^(null|none|nil|undefined|nan|false|true|string|\[object Object\]|)$|[\s"'`{}<>$]|\.\.\.|…/i;
// OpenAI's response IDs have 48 or 50 hex digits.
const CUT_SHORT = /^resp_[0-9a-f]{0,47}$/;

/** What is wrong with a parent ID on its face. A gateway may have a form of its own, so most forms pass there. */
export function flawOfParentId({ api, scope }: Exchange, id: string): 'wrong-kind' | 'malformed' | null {
  if (PLACEHOLDER.test(id)) return 'malformed';
  if (api === 'messages') return /^(req_|resp_|toolu_)/.test(id) ? 'wrong-kind' : null;
  if (OTHER_KINDS.test(id)) return 'wrong-kind';
  return scope.host === 'api.openai.com' && !id.startsWith('resp_') ? 'malformed' : null;
}

/** The same, for an ID that the provider has refused: its form is then evidence on any host. */
export function flawOfRefusedId(exchange: Exchange, id: string): 'wrong-kind' | 'malformed' | null {
  const isDatabaseKey = /^(\d+|[0-9a-f]{8}-[0-9a-f-]{27}|[0-9a-f]{24})$/i.test(id);
  return flawOfParentId(exchange, id) ?? (isDatabaseKey || CUT_SHORT.test(id) ? 'malformed' : null);
}
