import type { ReactNode } from 'react';
import type { Strategy } from '../../model/exchange.ts';

export interface Series {
  readonly name: string;
  readonly kind: Strategy | 'captured';
  /** One for each call, in order. */
  readonly values: readonly number[];
}

const [WIDTH, HEIGHT] = [268, 150];
const [LEFT, RIGHT, TOP, BOTTOM] = [50, 260, 8, 130];

/** The stroke of a series, to name it by. */
export function Swatch({ kind }: Pick<Series, 'kind'>): ReactNode {
  return (
    <svg className="growth-swatch" width="22" height="8" aria-hidden="true">
      <path className="growth-line" data-kind={kind} d="M1 4H21" />
    </svg>
  );
}

export function GrowthChart({
  title,
  series,
  format,
}: {
  title: string;
  series: readonly Series[];
  format: (value: number) => string;
}): ReactNode {
  const calls = Math.max(...series.map(({ values }) => values.length));
  const most = series.reduce((top, { values }) => values.reduce((a, b) => Math.max(a, b), top), 2);
  const x = (call: number): number => (calls > 1 ? LEFT + ((RIGHT - LEFT) * call) / (calls - 1) : (LEFT + RIGHT) / 2);
  const y = (value: number): number => BOTTOM - ((BOTTOM - TOP) * value) / most;
  const ends = series.map(
    ({ name, values }) => `${name} from ${format(values[0] ?? 0)} to ${format(values.at(-1) ?? 0)}`,
  );
  return (
    <figure className="growth">
      <figcaption>{title}</figcaption>
      <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={`${title}: ${ends.join('; ')}`}>
        {[0, most / 2, most].map((value) => (
          <g key={value}>
            <path className="growth-grid" d={`M${LEFT} ${y(value)}H${RIGHT}`} />
            <text x={LEFT - 6} y={y(value) + 3} textAnchor="end">
              {format(Math.round(value))}
            </text>
          </g>
        ))}
        <text x={x(0)} y={HEIGHT - 4}>
          call 1
        </text>
        {calls > 1 && (
          <text x={RIGHT} y={HEIGHT - 4} textAnchor="end">
            call {calls}
          </text>
        )}
        {series.map(({ kind, values }) => (
          <polyline
            key={kind}
            className="growth-line"
            data-kind={kind}
            points={(calls > 1 ? values : [...values, ...values])
              .map((value, call) => `${x(call) + (calls > 1 ? 0 : call * 20 - 10)},${y(value)}`)
              .join(' ')}
          />
        ))}
      </svg>
    </figure>
  );
}
