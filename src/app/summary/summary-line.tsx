import './summary.css';
import type { ReactNode } from 'react';
import type { Summary } from '../../analysis/types.ts';
import { formatCompact, formatDollars, formatPercent, plural } from '../../model/wording.ts';
import type { CaptureId } from '../engine/held.ts';
import { useEngine } from '../engine/use-engine.ts';
import { ToneIcon } from '../ui/badge.tsx';
import { CaptureLabels } from './capture-labels.tsx';
import type { Overview } from './queries.ts';

function verdictOf({ problems, wastedTokens, wastedDollars }: Summary): string {
  if (problems === 0) return 'No problems found';
  if (wastedTokens === 0) return plural(problems, 'problem');
  const dollars = wastedDollars === null ? '' : ` (${formatDollars(wastedDollars)})`;
  return `${plural(problems, 'problem')} wasted ~${formatCompact(wastedTokens)} tokens${dollars}`;
}

function cacheFact({ cachedShare, possibleCachedShare }: Summary): string {
  if (cachedShare === null) return 'cache reads not reported';
  const [actual, possible] = [
    formatPercent(cachedShare),
    formatPercent(Math.max(cachedShare, possibleCachedShare ?? 0)),
  ];
  return actual === possible ? `${actual} cached` : `${actual} cached, could be ${possible}`;
}

function costFact({ dollars, unpriced, estimated }: Summary): string | null {
  if (dollars === null) return unpriced > 0 ? 'price unknown' : null;
  return `${unpriced > 0 ? 'at least ' : ''}${estimated > 0 ? '~' : ''}${formatDollars(dollars)} spent`;
}

function factsOf(summary: Summary): string[] {
  const { exchanges, threads, inputTokens, estimated } = summary;
  const input = inputTokens > 0 && `${estimated > 0 ? '~' : ''}${formatCompact(inputTokens)} input tokens`;
  return [plural(exchanges, 'call'), plural(threads, 'thread'), input, cacheFact(summary), costFact(summary)].filter(
    (fact) => typeof fact === 'string',
  );
}

function Verdict({ overview }: { overview: Overview }): ReactNode {
  const { summary, worst, structureOnly, transcripts, skipped } = overview;
  const sawEverything = structureOnly + transcripts + skipped + summary.estimated === 0;
  return (
    <strong className="row">
      <ToneIcon tone={summary.problems > 0 && worst ? worst : sawEverything ? 'ok' : 'info'} />
      {verdictOf(summary)}
    </strong>
  );
}

export function SummaryLine({ captureId }: { captureId: CaptureId }): ReactNode {
  const overview = useEngine('overview', [captureId]).data;
  return (
    <section className="summary-line toolbar" aria-label="Summary">
      {overview && (
        <>
          <Verdict overview={overview} />
          <ul className="summary-facts numeric">
            {factsOf(overview.summary).map((fact) => (
              <li key={fact}>{fact}</li>
            ))}
          </ul>
          <CaptureLabels captureId={captureId} overview={overview} />
        </>
      )}
    </section>
  );
}
