import { read } from 'node:fs';
import { promisify } from 'node:util';

const readAt = promisify(read);
const CHUNK_BYTES = 2 ** 20;

/**
 * A range of an open file, read on demand. Node's own `openAsBlob` fails once a log has grown, and
 * on Node 20 silently drops all but the size modulo 4 GiB.
 */
export class FileBlob extends Blob {
  readonly #descriptor: number;
  readonly #start: number;
  readonly #end: number;

  constructor(descriptor: number, start: number, end: number) {
    super();
    this.#descriptor = descriptor;
    this.#start = start;
    this.#end = Math.max(start, end);
  }

  override get size(): number {
    return this.#end - this.#start;
  }

  override slice(start = 0, end = this.size): FileBlob {
    return new FileBlob(this.#descriptor, this.#start + start, this.#start + Math.min(end, this.size));
  }

  override async arrayBuffer(): Promise<ArrayBuffer> {
    const bytes = new Uint8Array(this.size);
    for (let filled = 0; filled < bytes.length; ) {
      const { bytesRead } = await readAt(this.#descriptor, bytes, filled, bytes.length - filled, this.#start + filled);
      if (!bytesRead) throw new DOMException('The file has shrunk.', 'NotReadableError');
      filled += bytesRead;
    }
    return bytes.buffer;
  }

  async *chunks(from: number): AsyncGenerator<Uint8Array> {
    for (let start = from; start < this.size; start += CHUNK_BYTES) {
      yield new Uint8Array(await this.slice(start, start + CHUNK_BYTES).arrayBuffer());
    }
  }
}
