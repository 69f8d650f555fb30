import type { ReactNode } from 'react';
import { STRATEGIES } from '../../model/exchange.ts';
import { NodeShape } from './shapes.tsx';
import type { GraphOutline } from './types.ts';
import { EDGE_NAMES, OUTCOME_NAMES, STRIP_PARTS } from './words.ts';

export function StripLegend(): ReactNode {
  return (
    <ul className="legend" aria-label="Parts of a prompt">
      {STRIP_PARTS.map(({ part, name }) => (
        <li key={part}>
          <span className="swatch" data-part={part} />
          {name}
        </li>
      ))}
      <li>
        <span className="swatch strip-break" />
        Break
      </li>
    </ul>
  );
}

export function Legend({ outline }: { outline: GraphOutline }): ReactNode {
  const edges = [...STRATEGIES, ...outline.edgeKinds.filter((kind) => kind === 'failed')];
  return (
    <div className="graph-legend">
      <ul className="legend" aria-label="Edges and nodes">
        {edges.map((kind) => (
          <li key={kind}>
            <svg aria-hidden="true" width="18" height="12">
              <path className="edge" data-kind={kind} d="M1 6h16" />
            </svg>
            {EDGE_NAMES[kind]}
          </li>
        ))}
        {outline.outcomes
          .filter((outcome) => outcome !== 'final')
          .map((outcome) => (
            <li key={outcome}>
              <svg aria-hidden="true" width="12" height="12" viewBox="-7 -7 14 14">
                <NodeShape shape={outcome} />
              </svg>
              {OUTCOME_NAMES[outcome]}
            </li>
          ))}
      </ul>
      <StripLegend />
    </div>
  );
}
