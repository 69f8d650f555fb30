import { brotliDecompressSync, constants, unzipSync } from 'node:zlib';
import { decompress as unzstd } from 'fzstd';
import { LONGEST_RECORDED_BODY } from '../../record/recording.ts';

// The flush modes let a stream that broke off give what it had.
const unzip = (bytes: Uint8Array): Uint8Array =>
  unzipSync(bytes, { finishFlush: constants.Z_SYNC_FLUSH, maxOutputLength: LONGEST_RECORDED_BODY });
const unbrotli = (bytes: Uint8Array): Uint8Array =>
  brotliDecompressSync(bytes, {
    finishFlush: constants.BROTLI_OPERATION_FLUSH,
    maxOutputLength: LONGEST_RECORDED_BODY,
  });

const DECODERS = new Map<string, (bytes: Uint8Array) => Uint8Array>([
  ['identity', (bytes) => bytes],
  ['gzip', unzip],
  ['deflate', unzip],
  ['br', unbrotli],
  ['zstd', unzstd],
]);

/** The text of a body, or null when its content encoding cannot be undone. */
export function decodeBody(bytes: Uint8Array, encoding = 'identity'): string | null {
  const decode = DECODERS.get(encoding.toLowerCase());
  try {
    return decode ? new TextDecoder().decode(decode(bytes)) : null;
  } catch {
    return null;
  }
}
