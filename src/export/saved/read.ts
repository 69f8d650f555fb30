import * as v from 'valibot';
import { internItem } from '../../apis/items.ts';
import type { Capture } from '../../model/capture.ts';
import { UnreadableInput } from '../../model/errors.ts';
import type { Exchange } from '../../model/exchange.ts';
import type { Item } from '../../model/item.ts';
import { asNumber, dig, type Json } from '../../model/json.ts';
import type { Pool } from '../../model/pool.ts';
import { damaged, rowOf } from './primitives.ts';
import { SAVED_FORMAT, SAVED_VERSION, SavedCapture } from './schema.ts';
import { readLists } from './tables.ts';

const MARKER = new RegExp(`^\\s*\\{[^{[]*"format"\\s*:\\s*"${SAVED_FORMAT}"`);

export const isSavedCapture = (head: string): boolean => MARKER.test(head);

export function parseDocument(json: Json): SavedCapture {
  const version = asNumber(dig(json, 'version')) ?? 0;
  if (version > SAVED_VERSION) {
    throw new UnreadableInput(
      `It is a saved capture of version ${version}, and this Turnlens reads up to version ${SAVED_VERSION}. Open it with a newer Turnlens.`,
    );
  }
  const { success, output, issues } = v.safeParse(SavedCapture, json, { abortEarly: true });
  if (success) return output;
  throw damaged(`“${v.getDotPath(issues[0])}” is missing or not what version ${SAVED_VERSION} has there`);
}

function fieldsOf<Value>(
  rows: ReadonlyArray<readonly [string, Value]>,
  indexes: readonly number[],
  table: string,
): Record<string, Value> {
  return Object.fromEntries(indexes.map((index) => rowOf(rows, index, table)));
}

export interface Unpacked {
  readonly capture: Capture;
  /** The file's own tables, row for row. */
  readonly items: readonly Item[];
  readonly lists: ReadonlyArray<readonly Item[]>;
}

export function unpack(document: SavedCapture, pool: Pool): Unpacked {
  const { diagnosis, sources, skipped, headers } = document;
  const items = document.items.map(({ api, slot, value }, row) =>
    diagnosis
      ? pool.intern(api, slot, value, () => [...rowOf(diagnosis.blocks, row, 'blocks')])
      : internItem(pool, api, slot, value),
  );
  const lists = readLists(document.lists, items);
  const itemAt = (row: number): Item => rowOf(items, row, 'items');
  const listAt = (row: number): readonly Item[] => rowOf(lists, row, 'lists');

  const exchanges = document.exchanges.map(({ request, response, ...exchange }): Exchange => {
    rowOf(sources, exchange.source, 'sources');
    return {
      ...exchange,
      request: request && {
        ...request,
        fields: fieldsOf(document.requestFields, request.fields, 'requestFields'),
        system: request.system === null ? null : itemAt(request.system),
        tools: listAt(request.tools),
        input: listAt(request.input),
      },
      response: response && {
        ...response,
        fields: fieldsOf(document.responseFields, response.fields, 'responseFields'),
        output: response.output.map(itemAt),
      },
      requestHeaders: fieldsOf(headers, exchange.requestHeaders, 'headers'),
      responseHeaders: fieldsOf(headers, exchange.responseHeaders, 'headers'),
    };
  });
  if (new Set(exchanges.map(({ key }) => key)).size < exchanges.length) throw damaged('two exchanges have one key');
  const conversationEdits = document.conversationEdits.map((edit) => ({ ...edit, items: listAt(edit.items) }));
  const capture = { pool, exchanges, conversationEdits, sources, skipped, ...(diagnosis && { redacted: true }) };
  return { capture, items, lists };
}
