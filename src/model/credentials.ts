import { shortHash } from './hash.ts';
import { isObject, type Json } from './json.ts';
import type { Headers } from './record.ts';

const FINGERPRINT = /^\[credential [0-9a-f]{8}\]$/;
const SECRET_HEADER = /auth|cookie|secret|passw|credential|signature|jwt|key$|token$|(api|access)-?(key|token)/i;
const HARMLESS_HEADER = /idempotency|cache-key|^:?authority$|^www-authenticate$/i;
const SECRET_PARAMETER = /(key|token|secret|password|pwd|sig|signature|credential|auth|authorization|jwt|code)$/i;
const SECRET_FIELD =
  /^(authorization([-_]?token)?|([a-z]+[-_])?api[-_]?key|(access|auth|bearer|refresh)[-_]?token|client[-_]?secret)$/i;
// Browsers cannot set headers on a WebSocket, so they pass the key as a subprotocol. Gateways take it in JSON settings.
const HEADER_HOLDS_KEY = /api[-_]?key[."]/i;
const TOKEN_IN_PATH = /(?<=[^/]\/)(?=[^/]*[\dA-Z])[\w=~%+:-]{20,}(?=\/|$)/g;
// The look-behind keeps a chance "sk-" inside base64url ciphertext from matching.
const KEY_IN_TEXT =
  /(?<=^|[^\w-]|\\[nt])(?:sk-[\w*-]{20,}|AIza[\w-]{35}|gh[pousr]_\w{36,}|xox[abp]-[\w-]{20,}|Bearer [\w.~+/=-]{20,})/g;
const MAY_HOLD_KEY = /sk-|AIza|gh[pousr]_|xox[abp]-|Bearer /;

/** Stands in for a credential. Equal credentials get equal fingerprints, so a change of key still shows. */
export function fingerprint(secret: string): string {
  return FINGERPRINT.test(secret) ? secret : `[credential ${shortHash(secret.replace(/^Bearer\s+/i, ''))}]`;
}

export const holdsFingerprint = (text: string): boolean => /\[credential [0-9a-f]{8}\]/.test(text);

/** Replaces keys of well-known shapes, such as the one that a 401 quotes back. */
export const scrubText = (text: string): string =>
  MAY_HOLD_KEY.test(text) ? text.replace(KEY_IN_TEXT, fingerprint) : text;

export function scrubUrl(url: string, isSecret = SECRET_PARAMETER): string {
  return scrubText(url)
    .replace(/^(\w+:\/\/)[^/?#]*@/, '$1')
    .replace(/([?&#])([^=&#?]+)=([^&#]+)/g, (pair, separator: string, name: string, value: string) =>
      isSecret.test(name) ? `${separator}${name}=${fingerprint(value)}` : pair,
    );
}

export function scrubHeaders(headers: Headers): Headers {
  return Object.fromEntries(
    Object.entries(headers).map(([name, value]) => {
      const secret = (SECRET_HEADER.test(name) && !HARMLESS_HEADER.test(name)) || HEADER_HOLDS_KEY.test(value);
      return [name, secret ? fingerprint(value) : scrubUrl(value)];
    }),
  );
}

/** Hosted MCP servers often take their secret as a part of the path, or as a parameter of any name. */
const scrubServerUrl = (url: string): string =>
  scrubUrl(url, /./).replace(/^[^?#]*/, (address) => address.replace(TOKEN_IN_PATH, fingerprint));

/** As an object, or as a list of names and values. */
function scrubServerHeaders(headers: Json): Json {
  if (Array.isArray(headers)) {
    return headers.map((header) =>
      isObject(header) && typeof header.value === 'string' && 'name' in header
        ? { ...header, value: fingerprint(header.value) }
        : scrubJson(header),
    );
  }
  // A schema property of this name has a type.
  if (!isObject(headers) || 'type' in headers) return scrubJson(headers);
  return Object.fromEntries(
    Object.entries(headers).map(([name, text]) => [name, typeof text === 'string' ? fingerprint(text) : text]),
  );
}

function scrubField(key: string, value: Json): Json {
  if (typeof value === 'string' && value && SECRET_FIELD.test(key)) return fingerprint(value);
  if (typeof value === 'string' && key.endsWith('url') && /^(https?|wss?):/.test(value)) {
    return key === 'server_url' ? scrubServerUrl(value) : scrubUrl(value);
  }
  // An MCP tool's headers exist to authenticate, whatever they are called.
  if (key === 'headers' || key === 'extra_headers') return scrubServerHeaders(value);
  if (key === 'mcp_servers' && Array.isArray(value)) {
    return scrubJson(value).map((server) =>
      isObject(server) && typeof server.url === 'string' ? { ...server, url: scrubServerUrl(server.url) } : server,
    );
  }
  return scrubJson(value);
}

/** The value without credentials. What holds none is returned as it is, not copied. */
export function scrubJson<T extends Json>(value: T): T;
export function scrubJson(value: Json): Json {
  if (typeof value === 'string') return scrubText(value);
  if (Array.isArray(value)) {
    const scrubbed = value.map((element) => scrubJson(element));
    return scrubbed.some((element, index) => element !== value[index]) ? scrubbed : value;
  }
  if (!isObject(value)) return value;
  let result = value;
  for (const key of Object.keys(value)) {
    const field = value[key];
    const scrubbed = field === undefined ? field : scrubField(key, field);
    if (scrubbed !== field) result = { ...result, [key]: scrubbed };
  }
  return result;
}
