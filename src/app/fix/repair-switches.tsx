import type { ReactNode } from 'react';
import { formatCompact, formatDollars } from '../../model/wording.ts';
import type { Saving } from '../../rewrite/savings.ts';
import { useEngine } from '../engine/use-engine.ts';
import { Switch } from '../ui/switch.tsx';
import { switchRepair, useSwitches } from './choices.ts';
import type { FixView } from './queries.ts';
import type { Subject } from './subject.ts';

const HOW_MEASURED =
  'An estimate for the whole thread: expected usage with this repair, against expected usage without it.';

function wordsFor({ inputTokens, uncachedTokens, dollars }: Saving): string {
  const price = dollars ? ` (${formatDollars(Math.abs(dollars))})` : '';
  const saves = (dollars ?? uncachedTokens) > 0;
  if (saves && inputTokens >= Math.max(1, uncachedTokens)) return `saves ~${formatCompact(inputTokens)} tokens${price}`;
  if (saves && uncachedTokens > 0) return `caches ~${formatCompact(uncachedTokens)} more tokens${price}`;
  return !saves && inputTokens < 0 ? `adds ~${formatCompact(-inputTokens)} tokens${price}` : 'no tokens saved';
}

export function RepairSwitches({
  view,
  subject,
  isSettled,
}: {
  view: FixView;
  subject: Subject;
  isSettled: boolean;
}): ReactNode {
  const { without, noRetention } = subject[2];
  const savings = useEngine('fixSavings', subject, { enabled: isSettled && !view.redacted && view.repairs.length > 0 });
  return (
    <ul className="fix-repairs" aria-label="Repairs">
      {view.repairs.map(({ name, label }) => {
        const saving = savings.data?.get(name);
        return (
          <li key={name} className="row">
            <Switch checked={!without.includes(name)} onChange={(isOn) => switchRepair(name, isOn)}>
              {label}
            </Switch>
            {saving && (
              <span className="push muted numeric" title={HOW_MEASURED} data-stale={savings.isPlaceholderData}>
                {wordsFor(saving)}
              </span>
            )}
          </li>
        );
      })}
      <li className="row">
        <Switch checked={noRetention} onChange={(isOn) => useSwitches.setState({ noRetention: isOn })}>
          No retention
        </Switch>
        <span className="push muted truncate">rules out history held by the provider</span>
      </li>
    </ul>
  );
}
