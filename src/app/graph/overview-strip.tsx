import type { MouseEvent, ReactNode } from 'react';
import type { GraphOutline } from './types.ts';

/** Where the findings are, over the graph's whole length. The keyboard reaches the same places through Findings. */
export function OverviewStrip({ outline, onGo }: { outline: GraphOutline; onGo: (row: number) => void }): ReactNode {
  const { rows, bands } = outline;

  function goToNearest({ clientY, currentTarget }: MouseEvent): void {
    const { top, height } = currentTarget.getBoundingClientRect();
    const aimed = ((clientY - top) / height) * rows;
    const [nearest] = bands.toSorted((a, b) => Math.abs(a.row - aimed) - Math.abs(b.row - aimed));
    if (nearest) onGo(nearest.row);
  }

  return (
    <button
      type="button"
      className="overview-strip"
      tabIndex={-1}
      aria-label="Scroll to the nearest problem"
      title="Where the problems are. Click to go there."
      onClick={goToNearest}
    >
      {bands.map(({ row, severity }) => (
        <span key={row} data-tone={severity} style={{ top: `calc(${(row + 0.5) / rows} * (100% - 3px))` }} />
      ))}
    </button>
  );
}
