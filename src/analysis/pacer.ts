import type { Pace } from '../formats/bytes.ts';

export interface Pacing {
  readonly signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
}

const LONGEST_RUN_MS = 50;
/** Each report costs the page a paint. */
const PROGRESS_STEPS = 40;

/** Reports progress, and lets the event loop run often enough for a cancellation to arrive. */
export function pacer(total: number, { signal, onProgress }: Pacing): Pace {
  let reported = 0;
  let lastPause = performance.now();
  return async (done) => {
    if (done > reported && (done === total || done - reported >= total / PROGRESS_STEPS)) {
      reported = done;
      onProgress?.(done, total);
    }
    if (performance.now() - lastPause > LONGEST_RUN_MS) {
      await new Promise((resolve) => setTimeout(resolve));
      lastPause = performance.now();
    }
    signal?.throwIfAborted();
  };
}
