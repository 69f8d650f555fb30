import { LRUCache } from 'lru-cache';
import type { Block } from '../model/item.ts';
import { sumOf } from '../model/lists.ts';

/** Estimates, in OpenAI's o200k encoding. */
export interface Tokenizer {
  count(text: string): number;
}

// The encoder is quadratic in the length of an unbroken word, and pieces let a long prompt reuse earlier counts.
const LONGEST_PIECE = 2000;
const SHORTEST_PIECE = 100;
// Past this length, evenly spaced samples stand for the whole.
const LONGEST_COUNTED = 64_000;
const SAMPLES = 24;
const MOST_REMEMBERED_PIECES = 20_000;

/** Cuts at line ends chosen by content, so that an edit near the start leaves the later pieces as they were. */
function* piecesOf(text: string): Generator<string> {
  let start = 0;
  while (start < text.length) {
    const window = text.slice(start, start + LONGEST_PIECE);
    let end = text.length > LONGEST_PIECE ? window.indexOf('\n', SHORTEST_PIECE) : -1;
    while (end >= 0 && (window.charCodeAt(end - 2) + window.charCodeAt(end - 5)) % 2) {
      end = window.indexOf('\n', end + 1);
    }
    const length = end < 0 ? window.length : end + 1;
    yield window.slice(0, length);
    start += length;
  }
}

async function createTokenizer(): Promise<Tokenizer> {
  const { countTokens } = await import('gpt-tokenizer/encoding/o200k_base');
  // Text such as <|endoftext|> is ordinary text in a prompt.
  const options = { disallowedSpecial: new Set<string>() };
  const remembered = new LRUCache<string, number>({ max: MOST_REMEMBERED_PIECES });

  function countPiece(piece: string): number {
    let tokens = remembered.get(piece);
    if (tokens === undefined) {
      tokens = countTokens(piece, options);
      remembered.set(piece, tokens);
    }
    return tokens;
  }

  function count(text: string): number {
    if (text.length <= LONGEST_COUNTED) return sumOf(piecesOf(text), countPiece);
    const stride = Math.floor(text.length / SAMPLES);
    let sampled = 0;
    for (let i = 0; i < SAMPLES; i++) sampled += countPiece(text.slice(i * stride, i * stride + LONGEST_PIECE));
    return Math.round((sampled * text.length) / (SAMPLES * LONGEST_PIECE));
  }

  return { count };
}

let loading: Promise<Tokenizer> | undefined;

/** The vocabulary is 2 MB, so it loads on first use. */
export function loadTokenizer(): Promise<Tokenizer> {
  loading ??= createTokenizer();
  return loading;
}

const FRAMING_TOKENS: Partial<Record<Block['kind'], number>> = { call: 10, result: 8 };
// A schema reaches the model in a terser form than its JSON.
const TOOL_SHARE = 0.7;
const MEDIA_TOKENS = 800;
const CIPHERTEXT_OVERHEAD = 900;
const CIPHERTEXT_CHARACTERS_PER_TOKEN = 6;

/** What a block adds to a prompt, role markers included, when no reported usage says better. */
export function estimateBlock(tokenizer: Tokenizer, block: Block): number {
  const readable = tokenizer.count(block.text) + (block.kind === 'call' ? tokenizer.count(block.name ?? '') : 0);
  if (block.kind === 'tool') return Math.ceil(readable * TOOL_SHARE);
  const framing = FRAMING_TOKENS[block.kind] ?? 4;
  if (block.opaque === null) return readable + framing;
  if (block.kind === 'media' || block.kind === 'result') return readable + framing + MEDIA_TOKENS;
  const sealed = Math.round((block.opaque.length - CIPHERTEXT_OVERHEAD) / CIPHERTEXT_CHARACTERS_PER_TOKEN);
  return Math.max(readable, sealed) + framing;
}
