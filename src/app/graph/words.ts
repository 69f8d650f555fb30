import type { Strip } from '../../analysis/types.ts';
import { type Outcome, STRATEGY_NAMES } from '../../model/exchange.ts';
import type { EdgeKind } from './types.ts';

export const EDGE_NAMES: Record<EdgeKind, string> = { ...STRATEGY_NAMES, failed: 'Failed link' };

export const OUTCOME_NAMES: Record<Outcome, string> = {
  final: 'Answered',
  rejected: 'Rejected',
  open: 'Still open',
  unknown: 'No answer seen',
};

/** In the order in which a strip draws them. */
export const STRIP_PARTS = [
  { part: 'read', name: 'Cached' },
  { part: 'lost', name: 'Lost' },
  { part: 'repeated', name: 'Repeated' },
  { part: 'fresh', name: 'New or uncached' },
] as const;

export const inputOf = ({ read, lost, repeated, fresh }: Strip): number => read + lost + repeated + fresh;
