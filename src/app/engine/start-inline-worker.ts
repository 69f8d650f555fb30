import InlineWorker from './worker.ts?worker&inline';

/** Takes the place of start-worker.ts in the single-file build. */
export const startWorker = (): Worker => new InlineWorker();
