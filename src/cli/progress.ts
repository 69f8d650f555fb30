import { formatBytes, formatPercent } from '../model/wording.ts';

const FIRST_DELAY_MS = 300;
const INTERVAL_MS = 100;
const BAR_WIDTH = 24;
const CLEAR_LINE = '\r\x1b[K';

/** One line on a terminal, redrawn in place. Quick work and pipes get none. */
export class Progress {
  readonly #out: Pick<NodeJS.WriteStream, 'isTTY' | 'write'>;
  #dueAt = Date.now() + FIRST_DELAY_MS;
  #isShown = false;

  constructor(out: Pick<NodeJS.WriteStream, 'isTTY' | 'write'> = process.stderr) {
    this.#out = out;
  }

  reading(done: number, total: number): void {
    if (!this.#out.isTTY || Date.now() < this.#dueAt || !total) return;
    this.#dueAt = Date.now() + INTERVAL_MS;
    this.#isShown = true;
    const bar = '█'.repeat(Math.round((BAR_WIDTH * done) / total)).padEnd(BAR_WIDTH, '░');
    this.say(`Reading ${bar} ${formatPercent(done / total)} of ${formatBytes(total)}  Ctrl-C cancels `);
  }

  /** Replaces the line, if there is one. */
  say(text: string): void {
    if (this.#isShown) this.#out.write(CLEAR_LINE + text);
  }

  clear(): void {
    this.say('');
    this.#isShown = false;
  }
}
