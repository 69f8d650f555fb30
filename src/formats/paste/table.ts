import type { Format } from '../format.ts';

export const PASTE_FORMATS: readonly Format[] = [];
