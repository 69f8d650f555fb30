import Papa from 'papaparse';
import { plural } from '../../model/wording.ts';
import type { FieldMapping, Reading, TextFormat } from '../format.ts';
import { isBlank } from './cells.ts';
import { fieldOf } from './fields.ts';

/** Where a table stands in a text, below any title that a spreadsheet put above it. */
interface Layout {
  readonly delimiter: string;
  readonly headerRow: number;
  /** Spaces stand around its cells. In any other table they are part of a value. */
  readonly isPadded: boolean;
}

const DELIMITERS = [',', ';', '\t', '|'];
const ROWS_SEARCHED = 20;

const isFilled = (cell: string): boolean => cell.trim() !== '';
const isName = (cell: string): boolean => cell.length <= 80 && /\p{L}/u.test(cell) && !/[{}=:"']/.test(cell);
const isKnown = (cell: string): boolean =>
  fieldOf(cell, null) !== undefined || /^@?(message|content|line)$/i.test(cell);
/** A code fence, or the rule under the header of a Markdown table. */
const isDecoration = (cells: string[]): boolean => /^(```\w*|[\s:-]*)$/.test(cells.join(''));
const withOneLineEnd = (text: string): string => text.replace(/\r\n?/g, '\n');

function layoutOf(head: string, mapping: FieldMapping = {}): Layout | undefined {
  if (/^\s*[{[]/.test(head)) return undefined;
  let best: (Layout & { score: number }) | undefined;
  for (const delimiter of DELIMITERS) {
    const rows = Papa.parse<string[]>(withOneLineEnd(head), { delimiter, newline: '\n', preview: ROWS_SEARCHED }).data;
    for (const [headerRow, header] of rows.entries()) {
      const names = header.filter(isFilled).map((name) => name.trim());
      if (names.length < 2 || names.filter(isName).length < names.length * 0.8) continue;
      const below = rows.slice(headerRow + 1).filter((cells) => !isDecoration(cells));
      const aligned = below.filter((cells) => cells.length === header.length).length;
      const known = names.filter((name) => isKnown(name) || Object.values(mapping).includes(name)).length;
      const isTable = known > 1 || (aligned >= below.length * 0.7 && aligned > (known ? 0 : 1));
      const score = known * 1000 + names.length;
      if (isTable && score > (best?.score ?? 0))
        best = { delimiter, headerRow, score, isPadded: header[1]?.startsWith(' ') === true };
    }
  }
  return best;
}

/** A column that is named twice keeps both of its values. */
function namesOf(header: string[]): string[] {
  const seen = new Set<string>();
  return header.map((cell, index) => {
    const name = cell.trim();
    const isNew = name !== '' && !seen.has(name);
    seen.add(name);
    return isNew ? name : `column ${index + 1}`;
  });
}

/** Exporters put a quote before a cell that a spreadsheet would take for a formula. */
const valueOfCell = (cell: string): string | null => (isBlank(cell) ? null : cell.replace(/^'(?=[=+@\t-])/, ''));

function readCsv(text: string, reading: Reading): void {
  const { delimiter = ',', headerRow = 0, isPadded } = layoutOf(text.slice(0, 65_536), reading.mapping) ?? {};
  const rows = reading.rows();
  // A quote opens a cell only at its very start.
  const plain = withOneLineEnd(isPadded ? text.replace(/ ?("[^"]*")/g, '$1') : text);
  let names: string[] = [];
  /** Some exporters end each row, but not the header, with a separator. */
  let width: number | undefined;
  let number = 0;
  Papa.parse<string[]>(plain, {
    delimiter,
    newline: '\n',
    step({ data, errors, meta }) {
      const where = `row ${++number}`;
      const cells = isPadded ? data.map((cell) => cell.trim()) : data;
      if (number === headerRow + 1) names = namesOf(cells);
      if (number <= headerRow + 1 || isDecoration(cells)) return;
      width ??= Math.max(names.length, cells.length);
      const isCut = cells.length < names.length && meta.cursor >= plain.length && !plain.endsWith('\n');
      if (errors.length) {
        reading.skip(where, 'A quoted cell is not closed properly, so the rows that it runs over were not read.');
      } else if (isCut || cells.length > width || cells.slice(names.length).some(isFilled)) {
        reading.skip(where, `It has ${plural(cells.length, 'cell')}, and the header has ${names.length}.`);
      } else if (cells.some((cell, index) => cell.trim() !== names[index])) {
        const value = Object.fromEntries(names.map((name, index) => [name, valueOfCell(cells[index] ?? '')]));
        rows.row({ where, value });
      }
    },
  });
  reading.explain('The table has no row that describes a model call.');
  rows.end();
}

export const csv: TextFormat = {
  kind: 'text',
  name: 'CSV',
  recognises: (head, mapping) => layoutOf(head, mapping) !== undefined,
  read: readCsv,
};
