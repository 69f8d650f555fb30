import { type Bytes, enough, readUntilEnough } from './bytes.ts';
import type { FieldMapping, Format, Row, Sample } from './format.ts';
import { scanRows } from './row-scanner.ts';
import { FORMATS } from './table.ts';

export const SAMPLE_ROWS = 200;
const SAMPLE_BYTES = 1_000_000;

/** The first rows under one layout, or null if the file does not have that layout. */
async function sampleOf(bytes: Bytes, head: string, within: string | undefined): Promise<Sample | null> {
  if (within && !head.includes(`"${within.split('.')[0]}"`)) return null;
  const rows: Row[] = [];
  let size = 0;
  let listFound = false;
  const count = (more: number): void => {
    size += more;
    if (size > SAMPLE_BYTES || rows.length === SAMPLE_ROWS) enough();
  };
  await readUntilEnough(() =>
    scanRows(
      bytes,
      { within },
      {
        row(row, rowSize) {
          rows.push(row);
          count(rowSize);
        },
        // A long damaged entry must not use up the sample.
        stray: (text) => count(Math.min(text.length, SAMPLE_BYTES / 10)),
        skip() {},
        listFound() {
          listFound = within !== undefined;
        },
        documentEnded() {
          if (within && !listFound) enough();
        },
      },
    ),
  );
  return rows.length || listFound ? { head, rows } : null;
}

/** The first format of the table that knows the start of a file. */
export async function recognise(
  bytes: Bytes,
  head: string,
  mapping: FieldMapping | undefined,
): Promise<{ format: Format; sample: Sample } | null> {
  const samples = new Map<string | undefined, Sample | null>();
  for (const format of FORMATS) {
    if (format.kind !== 'rows') {
      if (format.recognises(head, mapping)) return { format, sample: { head, rows: [] } };
      continue;
    }
    if (!samples.has(format.within)) samples.set(format.within, await sampleOf(bytes, head, format.within));
    const sample = samples.get(format.within);
    if (sample && format.recognises(sample, mapping)) return { format, sample };
  }
  return null;
}
