import type { IncomingMessage } from 'node:http';
import type { Headers } from '../../model/record.ts';
import { BodyCopy, CUT_NOTE } from '../../record/body-copy.ts';
import type { WireCall } from '../../record/recording.ts';
import { decodeBody } from './decode.ts';

/** One direction of a call, as it goes by. */
function copyOf(message: IncomingMessage): () => { headers: Headers; text: string; flaw: string | undefined } {
  const copy = new BodyCopy();
  const headers = Object.fromEntries(Object.entries(message.headers).map(([name, value]) => [name, `${value}`]));
  message.on('data', (chunk: Buffer) => copy.add(chunk));
  return () => {
    const text = decodeBody(copy.bytes(), headers['content-encoding']);
    const undecoded = text === null ? `A body in ${headers['content-encoding']} could not be decoded.` : undefined;
    return { headers, text: text ?? '', flaw: copy.isCut ? CUT_NOTE : undecoded };
  };
}

/** Listens to one call without holding it up, and reports it once. */
export class Tap {
  readonly #startedAt = Date.now();
  readonly #method: string;
  readonly #url: string;
  readonly #sent: ReturnType<typeof copyOf>;
  #received: { status: number; read: ReturnType<typeof copyOf> } | null = null;
  #onEnd: ((call: WireCall) => void) | null;

  constructor(request: IncomingMessage, url: string, onEnd: (call: WireCall) => void) {
    this.#method = request.method ?? '';
    this.#url = url;
    this.#sent = copyOf(request);
    this.#onEnd = onEnd;
  }

  watch(answer: IncomingMessage): void {
    this.#received = { status: answer.statusCode ?? 0, read: copyOf(answer) };
    answer.on('end', () => this.end());
  }

  end(error?: string): void {
    const onEnd = this.#onEnd;
    if (!onEnd) return;
    this.#onEnd = null;
    const sent = this.#sent();
    const received = this.#received && { status: this.#received.status, ...this.#received.read() };
    onEnd({
      startedAt: this.#startedAt,
      endedAt: Date.now(),
      request: { method: this.#method, url: this.#url, ...sent },
      response: received,
      error: error ?? sent.flaw ?? received?.flaw,
    });
  }
}
