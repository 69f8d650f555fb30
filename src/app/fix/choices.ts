import { create } from 'zustand';
import type { Strategy } from '../../model/exchange.ts';
import type { RepairName } from '../../rewrite/types.ts';
import { useView } from '../state/view.ts';

export interface FixChoices {
  /** Null is the thread's own. */
  readonly strategy: Strategy | null;
  readonly without: readonly RepairName[];
  readonly noRetention: boolean;
}

export const useSwitches = create<Omit<FixChoices, 'strategy'>>(() => ({ without: [], noRetention: false }));

// No retention is the user's policy and stays. A repair that was switched off belongs to one capture.
useView.subscribe((view, before) => {
  if (view.captureId !== before.captureId) useSwitches.setState({ without: [] });
});

export function switchRepair(name: RepairName, isOn: boolean): void {
  useSwitches.setState(({ without }) => ({
    without: isOn ? without.filter((other) => other !== name) : [...without, name].sort(),
  }));
}

export function useFixChoices(): FixChoices {
  const { without, noRetention } = useSwitches();
  const strategy = useView((view) => view.strategy);
  return { strategy: noRetention ? 'manual' : strategy, without, noRetention };
}
