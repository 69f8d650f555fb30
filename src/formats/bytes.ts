import { getOrAdd } from '../model/lists.ts';
import { LIMITS, PastLimit } from './limits.ts';

/**
 * Bytes that can be read any number of times, from the start. Chunks are pushed, not pulled, so that a
 * decompressor never has to hold what a small input unpacks to.
 */
export type Bytes = (take: (chunk: Uint8Array) => void) => Promise<void>;

/** Called between chunks with how far reading has come. It may throw to cancel. */
export type Pace = (position: number) => Promise<void>;

/** A hundred steps or more, since a small file may unpack to a large one and must show progress too. */
const chunkSizeFor = (size: number): number => Math.min(2 ** 20, Math.max(2 ** 15, Math.ceil(size / 100)));
/** A browser pays for each slice of a file, and in Node reads that overlap take half as long. */
const SLICE_BYTES = 2 ** 20;
const SLICES_AHEAD = 12;

class Enough extends Error {}

/** Ends a `readUntilEnough` from inside. */
export function enough(): never {
  throw new Enough();
}

export async function readUntilEnough(read: () => Promise<void>): Promise<void> {
  try {
    await read();
  } catch (error) {
    if (!(error instanceof Enough)) throw error;
  }
}

export function bytesOfArray(array: Uint8Array, pace: Pace, chunkSize = chunkSizeFor(array.length)): Bytes {
  return async (take) => {
    for (let start = 0; start < array.length; start += chunkSize) {
      take(array.subarray(start, start + chunkSize));
      await pace(Math.min(array.length, start + chunkSize));
    }
  };
}

export function bytesOfBlob(blob: Blob, pace: Pace): Bytes {
  const slices = new Map<number, Promise<ArrayBuffer>>();
  const load = (start: number): Promise<ArrayBuffer> =>
    getOrAdd(slices, start, () => blob.slice(start, start + SLICE_BYTES).arrayBuffer());
  return async (take) => {
    for (let start = 0; start < blob.size; start += SLICE_BYTES) {
      const slice = load(start);
      const lastAhead = Math.min(blob.size - 1, start + SLICES_AHEAD * SLICE_BYTES);
      // A failure is met when the slice's turn comes, if it does.
      for (let next = start + SLICE_BYTES; next <= lastAhead; next += SLICE_BYTES) load(next).catch(() => {});
      // Telling the format reads the start several times.
      if (start > 0) slices.delete(start);
      const paceSlice: Pace = (position) => pace(start + position);
      await bytesOfArray(new Uint8Array(await slice), paceSlice, chunkSizeFor(blob.size))(take);
    }
  };
}

export const startsWith = (bytes: Uint8Array, magic: readonly number[]): boolean =>
  magic.every((byte, index) => bytes[index] === byte);

/** Collects chunks, up to the size of one entry. */
export class ByteQueue {
  #buffer = new Uint8Array(0);
  #length = 0;

  get bytes(): Uint8Array {
    return this.#buffer.subarray(0, this.#length);
  }

  push(chunk: Uint8Array): void {
    if (this.#length > LIMITS.entryBytes) throw new PastLimit('One entry', LIMITS.entryBytes);
    const length = this.#length + chunk.length;
    if (length > this.#buffer.length) {
      const grown = new Uint8Array(length * 2);
      grown.set(this.bytes);
      this.#buffer = grown;
    }
    this.#buffer.set(chunk, this.#length);
    this.#length = length;
  }

  drop(count: number): void {
    this.#buffer.copyWithin(0, count, this.#length);
    this.#length -= count;
  }
}

export async function firstBytes(bytes: Bytes, count: number): Promise<Uint8Array> {
  const queue = new ByteQueue();
  await readUntilEnough(() =>
    bytes((chunk) => {
      queue.push(chunk.subarray(0, count - queue.bytes.length));
      if (queue.bytes.length === count) enough();
    }),
  );
  return queue.bytes;
}
