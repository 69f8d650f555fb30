import { LONGEST_RECORDED_BODY } from './recording.ts';

/** A copy of the bytes of a body that is on its way elsewhere, up to a limit. */
export class BodyCopy {
  readonly #chunks: Uint8Array[] = [];
  #length = 0;
  isCut = false;

  add(chunk: Uint8Array): void {
    this.isCut ||= this.#length + chunk.length > LONGEST_RECORDED_BODY;
    if (this.isCut) return;
    // Its reader may reuse or transfer the buffer.
    this.#chunks.push(new Uint8Array(chunk));
    this.#length += chunk.length;
  }

  bytes(): Uint8Array {
    const whole = new Uint8Array(this.#length);
    let offset = 0;
    for (const chunk of this.#chunks) {
      whole.set(chunk, offset);
      offset += chunk.length;
    }
    return whole;
  }
}

export const CUT_NOTE = `Only the first ${LONGEST_RECORDED_BODY / 2 ** 20} MiB of a body were recorded.`;
