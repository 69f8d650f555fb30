import type { Strategy } from '../../model/exchange.ts';
import { useView } from '../state/view.ts';

export interface FixChoices {
  readonly strategy: Strategy | null;
}

export function useFixChoices(): FixChoices {
  return { strategy: useView((view) => view.strategy) };
}
