import { FORMATS } from '../../formats/table.ts';
import type { Slot } from '../../model/item.ts';
import type { Diagnosis } from '../saved/diagnosis-schema.ts';
import type { SavedCapture, SavedExchange, SavedResponse } from '../saved/schema.ts';
import { redactDiagnosis } from './redact-diagnosis.ts';
import { HISTORY_ITEM, REQUEST, RESPONSE, type Shape, SYSTEM_TEXT, TOOL } from './shapes.ts';
import { Redactor } from './values.ts';

const ITEM_SHAPES: Record<Slot, Shape> = { system: SYSTEM_TEXT, tool: TOOL, history: HISTORY_ITEM };
/** What a reader says of a call can quote it, and stand-ins would mean nothing in its place. */
const NOTES_WITHHELD = 'A remark on how this call was read has been redacted.';

function hideValues<Name extends string>(
  record: Record<Name, string | null>,
  hide: Redactor,
): Record<Name, string | null> {
  const hidden = { ...record };
  for (const name in record) hidden[name] = hide.ofOptional(record[name]);
  return hidden;
}

function redactResponse(response: SavedResponse, hide: Redactor): SavedResponse {
  const { error, diagnostics } = response;
  return {
    ...response,
    id: hide.ofOptional(response.id),
    aliases: response.aliases.map(hide.of),
    ciphertexts: Object.fromEntries(
      Object.entries(response.ciphertexts).map(([id, texts]) => [hide.of(id), texts.map(hide.of)]),
    ),
    error: error && {
      message: hide.of(error.message),
      code: error.code && hide.word(error.code),
      param: error.param && hide.path(error.param),
    },
    diagnostics: diagnostics && {
      verdict: hide.word(diagnostics.verdict),
      reason: diagnostics.reason && hide.word(diagnostics.reason),
      missedTokens: diagnostics.missedTokens,
    },
    droppedReasoning: response.droppedReasoning.map(({ item, reason }) => ({
      item: hide.path(item),
      reason: hide.word(reason),
    })),
  };
}

function redactExchange(exchange: SavedExchange, hide: Redactor): SavedExchange {
  const { model, request, response, socket, scope } = exchange;
  return {
    ...exchange,
    model: model && hide.model(model),
    url: hide.url(exchange.url),
    request: request && {
      ...request,
      parentId: hide.ofOptional(request.parentId),
      conversationId: hide.ofOptional(request.conversationId),
    },
    response: response && redactResponse(response, hide),
    socket: socket && { connection: hide.of(socket.connection), lane: hide.ofOptional(socket.lane) },
    scope: { ...hideValues(scope, hide), host: scope.host && hide.host(scope.host) },
    ids: hideValues(exchange.ids, hide),
    owners: Object.fromEntries(
      Object.entries(exchange.owners).map(([field, id]) => [hide.ownerField(field), hide.of(id)]),
    ),
    where: hide.of(exchange.where),
    notes: exchange.notes.length > 0 ? [NOTES_WITHHELD] : [],
  };
}

/** The same document with only listed protocol values left. The user's notes are for the reader, and stay. */
export function redact(document: SavedCapture, diagnosis: Diagnosis): SavedCapture {
  const hide = new Redactor();
  for (const { kind, role, text } of diagnosis.blocks.flat()) {
    if (kind === 'text' && (role === 'system' || role === 'developer')) hide.keepLinesOf(text);
  }
  return {
    ...document,
    sources: document.sources.map(({ name, format }) => ({
      name: `Redacted ${hide.of(name)}`,
      format: FORMATS.some((known) => known.name === format) ? format : hide.of(format),
    })),
    items: document.items.map((item) => ({ ...item, value: hide.json(item.value, ITEM_SHAPES[item.slot]) })),
    requestFields: document.requestFields.map(([name, value]) => hide.field(name, value, REQUEST)),
    responseFields: document.responseFields.map(([name, value]) => hide.field(name, value, RESPONSE)),
    headers: document.headers.map(([name, value]) => hide.header(name, value)),
    exchanges: document.exchanges.map((exchange) => redactExchange(exchange, hide)),
    conversationEdits: document.conversationEdits.map((edit) => ({
      ...edit,
      conversationId: hide.of(edit.conversationId),
      itemId: hide.ofOptional(edit.itemId),
    })),
    skipped: document.skipped.map(({ where, reason }) => ({ where: hide.of(where), reason: hide.of(reason) })),
    diagnosis: redactDiagnosis(diagnosis, hide),
  };
}
