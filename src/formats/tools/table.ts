import type { Format } from '../format.ts';

export const TOOL_FORMATS: readonly Format[] = [];
