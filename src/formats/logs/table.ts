import type { Format } from '../format.ts';

export const LOG_FORMATS: readonly Format[] = [];
