import { asString, isObject, type Json, type JsonObject, parseJson } from '../model/json.ts';
import { codecOf, unpackBody } from './compression.ts';
import type { Reading } from './format.ts';
import { PastLimit } from './limits.ts';
import { exactTextOf, textOf } from './text.ts';

/** A body as text or JSON, or why it could not be had, to follow "The request body". */
export type Decoded = { body: Json | undefined } | { problem: string };

// gzip, zstd and `{"`. HAR has no way to flag a request body as encoded.
const UNFLAGGED_BASE64 = /^(H4sI|KLUv\/|eyJ)[\w+/=\s]*$/;
const COMPRESSED_AS_TEXT = ['\x1f\x8b', '\x1f\ufffd', '(\xb5/\xfd', '(\ufffd/\ufffd'];

function bytesOfCharacters(text: string): Uint8Array {
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** Polly.js writes a JSON list of base64 chunks. */
function bytesOfBase64(text: string): Uint8Array | undefined {
  const chunks = text.startsWith('[') ? parseJson(text) : [text];
  try {
    return Array.isArray(chunks)
      ? bytesOfCharacters(chunks.map((chunk) => atob(asString(chunk) ?? '')).join(''))
      : undefined;
  } catch {
    return undefined;
  }
}

/** The bytes say whether they are compressed: `content-encoding` usually stays on a body that no longer is. */
function decodeBytes(bytes: Uint8Array, contentEncoding: string | undefined): Decoded {
  const codec = codecOf(bytes);
  if (codec) {
    try {
      const body = textOf(unpackBody(codec, bytes));
      return body ? { body } : { problem: `is damaged ${codec.name} data` };
    } catch (error) {
      if (!(error instanceof PastLimit)) throw error;
      return { problem: 'unpacks to more than the limit for one entry' };
    }
  }
  // An aborted stream may end in the middle of a character.
  if (exactTextOf(bytes) !== undefined || !textOf(bytes).slice(0, -1).includes('\ufffd')) {
    return { body: textOf(bytes) };
  }
  return {
    problem: contentEncoding === 'br' ? 'is compressed with Brotli, which cannot be read' : 'is not UTF-8 text',
  };
}

/** From a HAR's `postData` or `content`. */
export function decodeHarBody(content: JsonObject, contentEncoding: string | undefined, reading: Reading): Decoded {
  const file = asString(content._file);
  if (file !== null) {
    const bytes = reading.attachment(file);
    return bytes
      ? decodeBytes(bytes, contentEncoding)
      : { problem: 'is in a separate file; open the zip that has both' };
  }
  const { text } = content;
  if (typeof text !== 'string') return { body: isObject(text) ? text : undefined };
  if ((content.encoding ?? content._encoding) === 'base64' || UNFLAGGED_BASE64.test(text)) {
    const bytes = bytesOfBase64(text);
    if (bytes) return decodeBytes(bytes, contentEncoding);
  }
  if (!COMPRESSED_AS_TEXT.some((magic) => text.startsWith(magic))) return { body: text || undefined };
  return text.includes('\ufffd')
    ? { problem: 'was compressed, and the recorder stored it as text, which destroyed it' }
    : decodeBytes(bytesOfCharacters(text), contentEncoding);
}

/** The text of a binary WebSocket frame. */
export const decodeFrame = (base64: string): string => textOf(bytesOfBase64(base64) ?? new Uint8Array(0));
