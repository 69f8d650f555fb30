import type { Json } from '../model/json.ts';
import type { TrafficRecord } from '../model/record.ts';

/** For rows that no format knows: which field of a row (a column, or a dotted path) holds each of our fields. */
export type FieldMapping = Readonly<Record<string, string>>;

/** One JSON value of a file: a line of JSONL, an element of a list, or a whole document. */
export interface Row {
  readonly value: Json;
  /** Its place in the file: "line 40", "entry 12". */
  readonly where: string;
}

/** The start of a file, by which its format is told. */
export interface Sample {
  /** The first 64 KB as text. Empty for rows that another format dug out. */
  readonly head: string;
  /** Up to 200 rows or about 1 MB. None only if the list that a format reads `within` is empty or damaged. */
  readonly rows: readonly Row[];
}

export interface RowReader {
  row(row: Row): void;
  /** Text between rows that is not JSON. Without this method it is listed as skipped. */
  stray?(text: string, where: string): void;
  end?(): void;
}

export interface LineReader {
  /** Without its line ending. Lines count from 1. */
  line(text: string, number: number): void;
  end?(): void;
}

/** Where a format puts what it finds in one file. A format may also throw `UnreadableInput`, or a subclass. */
export interface Reading {
  readonly mapping: FieldMapping | undefined;
  /** Takes any traffic. What is no model call is dropped later. */
  record(record: TrafficRecord): void;
  /** Something that looked like a model call and could not be read. */
  skip(where: string, reason: string): void;
  /** Whole sentences on what the file holds and what to do instead. Shown only if it turns out to hold no call. */
  explain(message: string): void;
  /** Hands rows dug out of something else (CSV, a logger's lines) to the row format that knows them. Call `end`. */
  rows(): Required<Pick<RowReader, 'row' | 'end'>>;
  /** Another file of the same zip archive, by its name there. */
  attachment(name: string): Uint8Array | undefined;
}

interface NamedFormat {
  /** For people: "HAR", "Codex rollout". */
  readonly name: string;
}

/**
 * A format made of JSON values. Its rows are the file's top-level values, on one line each or on many, or the
 * elements of a top-level list. A document that must be seen whole is a file of one row.
 */
export interface RowFormat extends NamedFormat {
  readonly kind: 'rows';
  /**
   * The dotted path to a list, such as `log.entries`. Its elements are the rows, and the rest of the document is
   * passed over. Its first key must be in the head. Lists on the way are entered. A format with several layouts has
   * one table entry for each.
   */
  readonly within?: string;
  /**
   * Dotted paths in a row where a request body may stand. Parts that such bodies repeat are parsed once and shared,
   * so never change them. A body that is written as a string may arrive already parsed.
   */
  readonly bodies?: readonly string[];
  recognises(sample: Sample, mapping: FieldMapping | undefined): boolean;
  /** The reader is given every row, from the first. */
  open(reading: Reading, sample: Sample): RowReader;
}

/** Text that may be large, read line by line. */
export interface LineFormat extends NamedFormat {
  readonly kind: 'lines';
  recognises(head: string, mapping: FieldMapping | undefined): boolean;
  open(reading: Reading, head: string): LineReader;
}

/** Text that is read whole, and so may be no larger than one entry. */
export interface TextFormat extends NamedFormat {
  readonly kind: 'text';
  recognises(head: string, mapping: FieldMapping | undefined): boolean;
  read(text: string, reading: Reading): void;
}

export type Format = RowFormat | LineFormat | TextFormat;
