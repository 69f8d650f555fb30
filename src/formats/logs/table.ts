import type { Format, LineFormat, RowFormat, Sample } from '../format.ts';
import { csv } from './csv.ts';
import { type Entry, entryOf } from './entry.ts';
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

function isTurnLog({ rows }: Sample): boolean {
  const entries: Entry[] = rows.slice(0, 5).map(({ value, where }) => entryOf(value, where));
  return entries.every(
    (entry) => !entry.bodies.request && !entry.bodies.response && isCall({ entry, columns: columnsOf(entry) }),
  );
}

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
  rowsNamed('JSON log', () => true),
  { ...textLog, recognises: (head: string) => !startsAsJson(head) && mentionsCall(head) },
];
