import type { FieldMapping, Format, LineFormat, Row, RowFormat, Sample } from '../format.ts';
import { csv } from './csv.ts';
import { entryOf } from './entry.ts';
import { rowsIn } from './envelopes.ts';
import { loggerLines, messageReader } from './lines.ts';
import { isCall, LogReader } from './log-reader.ts';
import { columnsOf } from './mapping.ts';
import { sdkLog } from './sdk-log.ts';
import { mentionsCall, startsAsJson } from './shapes.ts';

const textLog: LineFormat = {
  kind: 'lines',
  name: 'Text log',
  recognises: (head) => !startsAsJson(head) && loggerLines(head).length > 0,
  open(reading) {
    const reader = new LogReader(reading);
    reading.explain('This looks like a log, but no line of it holds a request body, a response body or a response ID.');
    return messageReader(
      (text, where) => reader.stray(text, where),
      () => reader.end(),
    );
  },
};

function holdsCall({ value, where }: Row): boolean {
  const entry = entryOf(value, where);
  return entry.damaged || isCall({ entry, columns: columnsOf(entry) });
}

const isTurnLog = ({ rows }: Sample): boolean =>
  rows.slice(0, 5).every((row) => holdsCall(row) && !Object.keys(entryOf(row.value, row.where).bodies).length);

/** One document that is no call and wraps no rows is some other JSON. */
const mayBeLog = ({ rows }: Sample, mapping: FieldMapping | undefined): boolean =>
  rows.length > 1 ||
  mapping !== undefined ||
  rows.some((row) => [...rowsIn(row)].some((inner) => inner.value !== row.value || holdsCall(inner)));

const rowsNamed = (name: string, recognises: RowFormat['recognises']): RowFormat => ({
  kind: 'rows',
  name,
  recognises,
  open: (reading) => new LogReader(reading),
});

/** The JSON log takes any rows, to look for calls in them or else ask for a mapping. The last takes any prefix. */
export const LOG_FORMATS: readonly Format[] = [
  sdkLog,
  csv,
  textLog,
  rowsNamed('Turn log', isTurnLog),
  rowsNamed('JSON log', mayBeLog),
  { ...textLog, recognises: (head: string) => !startsAsJson(head) && mentionsCall(head) },
];
