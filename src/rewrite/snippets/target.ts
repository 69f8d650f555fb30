import type { Exchange } from '../../model/exchange.ts';
import type { Api } from '../../model/record.ts';
import { SIMULATED_BASE_URL } from '../../simulator/wire.ts';
import type { Correction, Step } from '../types.ts';

/** Where a snippet sends its calls. It holds no credential: each snippet reads one from the environment. */
export interface Target {
  readonly api: Api;
  /** Up to the API's own path, so it usually ends in `/v1`. */
  readonly baseUrl: string;
  readonly isDefault: boolean;
  readonly query: Readonly<Record<string, string>>;
  readonly headers: Readonly<Record<string, string>>;
}

const CARRIED_HEADERS = ['anthropic-beta', 'openai-organization', 'openai-project'];

export function targetOf({ api, url, requestHeaders }: Exchange): Target {
  const official = api === 'messages' ? 'https://api.anthropic.com/v1' : 'https://api.openai.com/v1';
  const match =
    /^(?:http|ws)(s?:\/\/[^?#\s]+?)\/(?:responses(?:\/compact)?|chat\/completions|messages)\/?(?:\?(.*))?$/.exec(url);
  const baseUrl = match && !url.startsWith(SIMULATED_BASE_URL) ? `http${match[1]}` : official;
  const version = new URLSearchParams(match?.[2]).get('api-version');
  const headers = Object.entries(requestHeaders).filter(
    ([name, value]) => CARRIED_HEADERS.includes(name) && /^[\w,. -]+$/.test(value),
  );
  return {
    api,
    baseUrl,
    isDefault: baseUrl === official,
    query: version ? { 'api-version': version } : {},
    headers: Object.fromEntries(headers),
  };
}

/** The conversation that the plan creates and this step uses, as a placeholder; null for a real ID or none. */
export function placeholderIn({ body, path }: Step): string | null {
  const id = typeof body.conversation === 'string' ? body.conversation : path.split('/')[2];
  return id && /^\{\{conversation_\d+\}\}$/.test(id) ? id : null;
}

/** The step uses a conversation that an earlier turn created, whose ID the sender must supply. */
export const needsConversationId = ({ setUp, step }: Correction): boolean =>
  !setUp.length && placeholderIn(step) !== null;
