import { scrubHeaders, scrubJson } from '../../model/credentials.ts';
import { UnreadableInput } from '../../model/errors.ts';
import { asText, type Json } from '../../model/json.ts';
import { excerpt } from '../../model/wording.ts';
import type { FieldMapping } from '../format.ts';
import { isBlank } from './cells.ts';
import type { Entry } from './entry.ts';
import { FIELD_LIST, type Field, fieldOf, isField, plainName } from './fields.ts';
import { isResponseId } from './shapes.ts';

/** The column that holds each field in one entry. */
export type Columns = Partial<Record<Field, string>>;

/** What is needed to ask the user which column is which. It is plain data, and holds no credential. */
export interface RowSample {
  /** Why the rows were not read as they are. */
  readonly cause: string;
  readonly columns: readonly string[];
  /** The first rows, by column, with long values cut. */
  readonly rows: ReadonlyArray<Readonly<Record<string, string>>>;
  readonly guess: FieldMapping;
}

/** Rows that may well be model calls, in columns that the user has to name. */
export class UnmappedRows extends UnreadableInput {
  readonly sample: RowSample;

  constructor(sample: RowSample) {
    const { response_id = 'COLUMN', previous_response_id = 'COLUMN' } = sample.guess;
    const example = `response_id=${response_id},previous_response_id=${previous_response_id}`;
    super(
      `${sample.cause} The columns are: ${excerpt(sample.columns.join(', '), 400)}. Name them with --map, as in --map "${example}".`,
    );
    this.sample = sample;
  }
}

/** Reads `field=column,field=column`. A field with no column is left unread. */
export function parseMapping(text: string): FieldMapping {
  const pairs = text.split(/,(?=[^,=]*=)/).map((pair) => {
    const [, name = '', column = ''] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (!name) throw new Error(`A mapping is written field=column,field=column, which “${pair}” is not.`);
    const field = isField(name.trim()) ? name.trim() : fieldOf(name, 'resp_');
    if (!field) throw new Error(`There is no field “${name.trim()}”. The fields are: ${FIELD_LIST.join(', ')}.`);
    return [field, column.trim()];
  });
  return Object.fromEntries(pairs);
}

/** The mapping decides first, then a body's shape, then a column's name. */
export function columnsOf({ cells, bodies }: Pick<Entry, 'cells' | 'bodies'>, mapping: FieldMapping = {}): Columns {
  const named = new Set(Object.values(mapping).map(plainName));
  const meanings = [...cells].flatMap(([column, value]) => {
    const field = named.size && named.has(plainName(column)) ? undefined : fieldOf(column, value);
    return field ? { field, column, value } : [];
  });
  // A platform's envelope has a status and a time of its own, so a filled column beside the call's ID comes first.
  const beside = meanings.find(({ field }) => field.endsWith('response_id'))?.column.replace(/[^.]*$/, '') ?? '';
  const rank = ({ column, value }: { column: string; value: Json }): number =>
    (isBlank(value) ? 200 : 0) + (column.startsWith(beside) ? 0 : 100) + column.split('.').length;
  const columns: Columns = {};
  for (const meaning of meanings) {
    const rival = columns[meaning.field];
    const isBetter = rival === undefined || rank(meaning) < rank({ column: rival, value: cells.get(rival) ?? null });
    if (isBetter) columns[meaning.field] = meaning.column;
  }
  if (bodies.request) columns.request = bodies.request;
  if (bodies.response) columns.response = bodies.response;
  for (const [field, wanted] of Object.entries(mapping)) {
    const isWanted = (column: string): boolean => wanted !== '' && plainName(column) === plainName(wanted);
    if (isField(field)) columns[field] = cells.has(wanted) ? wanted : [...cells.keys()].find(isWanted);
  }
  return columns;
}

/** Columns with no field that hold response IDs: a log is misread if they are passed over. */
export function strayIdColumns(entry: Entry, columns: Columns): string[] {
  const taken = Object.values(columns);
  const own = columns.response_id && entry.cells.get(columns.response_id);
  const isStray = ([column, value]: [string, Json]): boolean =>
    typeof value === 'string' && /^resp_\S*$/.test(value) && value !== own && !taken.includes(column);
  return [...entry.cells].filter(isStray).map(([column]) => column);
}

const SAMPLE_ROWS = 20;
const MOST_COLUMNS = 200;

export function sampleOf(cause: string, entries: readonly Entry[], mapping: FieldMapping | undefined): RowSample {
  const shown = entries.slice(0, SAMPLE_ROWS);
  const columns = [...new Set(shown.flatMap(({ cells }) => [...cells.keys()]))].slice(0, MOST_COLUMNS);
  const textIn = (value: Json | undefined): string => asText(scrubJson(value ?? null)).slice(0, 200);
  const rows = shown.map(({ cells }) => {
    const filled = columns.filter((column) => textIn(cells.get(column)));
    return scrubHeaders(Object.fromEntries(filled.map((column) => [column, textIn(cells.get(column))])));
  });

  const guess: Record<string, string> = {};
  for (const entry of shown) {
    for (const [field, column] of Object.entries(columnsOf(entry, mapping))) if (column) guess[field] ??= column;
  }
  const holding = (fits: (value: string) => boolean): string[] => {
    const count = (column: string): number => rows.filter((row) => fits(row[column] ?? '')).length;
    const free = columns.filter((column) => count(column) > 0 && !Object.values(guess).includes(column));
    return free.sort((a, b) => count(b) - count(a));
  };
  // A chain's first row has no parent, so the fuller column of response IDs holds each row's own.
  const tells = {
    response_id: isResponseId,
    previous_response_id: isResponseId,
    conversation_id: (value: string) => value.startsWith('conv_'),
    time: (value: string) => /^\d{4}-\d\d-\d\d[T ]\d/.test(value),
    model: (value: string) => /^(gpt-|o\d\b|claude-)/.test(value),
  };
  for (const [field, fits] of Object.entries(tells)) {
    const [column] = holding(fits);
    if (column) guess[field] ??= column;
  }
  return { cause, columns, rows, guess };
}
