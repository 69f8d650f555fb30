import type { OpenFailure } from '../open/opening.ts';

export const isMappable = (_failure: OpenFailure): boolean => false;
