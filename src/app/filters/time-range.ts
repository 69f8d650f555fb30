/** Epoch milliseconds, both ends included. */
export interface TimeRange {
  readonly from: number;
  readonly to: number;
}

export const writeRange = ({ from, to }: TimeRange): string => `${Math.floor(from)}-${Math.ceil(to)}`;

export function readRange(text: string | undefined): TimeRange | null {
  const [, from, to] = /^(\d{1,15})-(\d{1,15})$/.exec(text ?? '') ?? [];
  return from && to && Number(from) <= Number(to) ? { from: Number(from), to: Number(to) } : null;
}

/** In local time, as Details has it, and as finely as the span that it stands in calls for. */
export function formatMoment(time: number, { from, to }: TimeRange): string {
  const spansDays = new Date(from).toDateString() !== new Date(to).toDateString();
  return new Date(time).toLocaleString('en-GB', {
    ...(spansDays && { day: 'numeric', month: 'short' }),
    hour: '2-digit',
    minute: '2-digit',
    ...(to - from < 86_400_000 && { second: '2-digit' }),
    ...(to - from < 10_000 && { fractionalSecondDigits: 1 }),
  });
}

export const formatRange = (range: TimeRange): string =>
  `${formatMoment(range.from, range)} – ${formatMoment(range.to, range)}`;
