import { at, sumOf } from '../../model/lists.ts';
import type { TimeRange } from '../filters/time-range.ts';

/** The width of the chart, in the units that calls are binned to. */
export const COLUMNS = 400;

/** A stretch of time and the columns that it gets. Between two stretches lies a gap, which is cut short. */
export interface Stretch extends TimeRange {
  readonly left: number;
  readonly right: number;
}

export type Scale = readonly Stretch[];

const SHORTEST_GAP_MS = 60_000;
const LEAST_GAP_SHARE = 0.06;
const GAP_COLUMNS = 34;
const MOST_GAP_COLUMNS = 200;
const LEAST_STRETCH_MS = 500;
const LEAST_STRETCH_COLUMNS = 6;

/** Cuts out long idle times, since an idle night would squeeze every call into a sliver. Spans come by start. */
export function scaleOf(spans: readonly TimeRange[]): Scale {
  const { from: start } = at(spans, 0);
  const end = spans.reduce((latest, { to }) => Math.max(latest, to), start);
  const shortestGap = Math.max(SHORTEST_GAP_MS, LEAST_GAP_SHARE * (end - start));
  const busy: Array<{ from: number; to: number }> = [];
  for (const { from, to } of spans) {
    const last = busy.at(-1);
    if (last && from - last.to < shortestGap) last.to = Math.max(last.to, to);
    else busy.push({ from, to: Math.max(to, from + LEAST_STRETCH_MS) });
  }
  const gaps = busy.length - 1;
  const gapColumns = gaps && Math.min(GAP_COLUMNS, MOST_GAP_COLUMNS / gaps);
  const spare = COLUMNS - gaps * gapColumns - busy.length * LEAST_STRETCH_COLUMNS;
  const perMs = spare / sumOf(busy, ({ from, to }) => to - from);
  let right = -gapColumns;
  return busy.map(({ from, to }) => {
    const left = right + gapColumns;
    right = left + LEAST_STRETCH_COLUMNS + (to - from) * perMs;
    return { from, to, left, right };
  });
}

export const rangeOf = (scale: Scale): TimeRange => ({ from: at(scale, 0).from, to: at(scale, scale.length - 1).to });

export const gapsOf = (scale: Scale): Stretch[] =>
  scale.slice(1).map(({ from, left }, index) => {
    const before = at(scale, index);
    return { from: before.to, to: from, left: before.right, right: left };
  });

type Ends = readonly [low: keyof Stretch, high: keyof Stretch];
const TIMES: Ends = ['from', 'to'];
const PLACES: Ends = ['left', 'right'];

function project(scale: Scale, value: number, [low, high]: Ends, [toLow, toHigh]: Ends): number {
  const index = scale.findLastIndex((stretch) => stretch[low] <= value);
  const [stretch, next] = [scale[index], scale[index + 1]];
  if (!stretch) return at(scale, 0)[toLow];
  const between = (a: number, b: number, toA: number, toB: number): number =>
    toA + ((value - a) / (b - a)) * (toB - toA);
  if (value <= stretch[high]) return between(stretch[low], stretch[high], stretch[toLow], stretch[toHigh]);
  return next ? between(stretch[high], next[low], stretch[toHigh], next[toLow]) : stretch[toHigh];
}

export const columnOf = (scale: Scale, time: number): number => project(scale, time, TIMES, PLACES);
export const timeAt = (scale: Scale, column: number): number => project(scale, column, PLACES, TIMES);

/** The whole column that a time falls in. */
export const cellOf = (scale: Scale, time: number): number => Math.min(COLUMNS - 1, Math.floor(columnOf(scale, time)));
