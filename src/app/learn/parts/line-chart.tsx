import type { ReactNode } from 'react';

export interface Series {
  readonly name: string;
  /** One for each call. */
  readonly values: readonly number[];
}

interface LineChartProps {
  title: string;
  /** The second is drawn dashed. */
  series: readonly [Series, Series];
  format: (value: number) => string;
}

const [WIDTH, HEIGHT] = [580, 300];
const PLOT = { left: 72, right: WIDTH - 16, top: 12, bottom: HEIGHT - 28 };
const MOST_STEPS = 4;

/** Round values from 0 to just past the largest. */
function ticksUpTo(largest: number): number[] {
  const magnitude = 10 ** Math.floor(Math.log10(largest / MOST_STEPS));
  const step = magnitude * ([1, 2, 5].find((factor) => factor * magnitude * MOST_STEPS >= largest) ?? 10);
  return Array.from({ length: Math.ceil(largest / step) + 1 }, (_, index) => index * step);
}

export function LineChart({ title, series, format }: LineChartProps): ReactNode {
  const calls = series[0].values.length;
  const ticks = ticksUpTo(Math.max(Number.EPSILON, ...series.flatMap(({ values }) => values)));
  const x = (call: number): number => PLOT.left + (call / (calls - 1)) * (PLOT.right - PLOT.left);
  const y = (value: number): number => PLOT.bottom - (value / (ticks.at(-1) ?? 1)) * (PLOT.bottom - PLOT.top);
  return (
    <figure className="learn-chart" aria-label={title}>
      <figcaption>
        <h2>{title}</h2>
        <ul>
          {series.map(({ name, values }, index) => (
            <li key={name}>
              <svg aria-hidden="true" width="28" height="10">
                <path data-series={index} d="M0 5h28" />
              </svg>
              {name} <strong className="numeric">{format(values.at(-1) ?? 0)}</strong>
            </li>
          ))}
        </ul>
      </figcaption>
      <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} aria-hidden="true">
        {ticks.map((tick) => (
          <g key={tick}>
            <line x1={PLOT.left} x2={PLOT.right} y1={y(tick)} y2={y(tick)} />
            <text x={PLOT.left - 10} y={y(tick) + 5} textAnchor="end">
              {format(tick)}
            </text>
          </g>
        ))}
        <text x={PLOT.left} y={HEIGHT - 6}>
          First call
        </text>
        <text x={PLOT.right} y={HEIGHT - 6} textAnchor="end">
          {calls} calls
        </text>
        {series.map(({ name, values }, index) => (
          <path
            key={name}
            data-series={index}
            d={`M${values.map((value, call) => `${x(call)} ${y(value)}`).join('L')}`}
          />
        ))}
      </svg>
    </figure>
  );
}
