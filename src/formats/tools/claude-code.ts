import { asArray, asObject, asString, asText, dig, type Json, type JsonObject } from '../../model/json.ts';
import { plural } from '../../model/wording.ts';
import { timeOf } from '../fields.ts';
import type { Reading, Row, RowFormat, RowReader } from '../format.ts';
import { ANOTHER_FORMAT, between, isForeignCall } from './export-format.ts';

const REBUILT =
  'Rebuilt from a Claude Code transcript, which lacks the system prompt, tool definitions, reminders and cache markers.';
const EARLY_COUNT = 'The transcript took this usage before the answer had ended, so its output count may be too low.';

/** The history up to one line. Each step is shared by all that follow it. */
interface Step {
  readonly before: Step | null;
  readonly messages: JsonObject[];
}

/** Where a line stands. */
interface Place {
  readonly step: Step | null;
  readonly time: number | null;
  /** Attempts that failed since the last answer. */
  readonly failures: number;
}

/** One response, which the transcript spreads over a line for each block. */
interface Answer {
  readonly where: string;
  readonly from: Place;
  /** The answer, and then the results of its calls, which may be logged as siblings of one another. */
  readonly step: Step;
  readonly content: Json[];
  readonly results: Json[];
  lastLine: JsonObject;
}

const START: Place = { step: null, time: null, failures: 0 };

function messagesUpTo(last: Step | null): JsonObject[] {
  const steps: Step[] = [];
  for (let step = last; step; step = step.before) steps.push(step);
  return steps.reverse().flatMap((step) => step.messages);
}

class TranscriptReader implements RowReader {
  readonly #reading: Reading;
  readonly #places = new Map<string, Place>();
  readonly #answers = new Map<string, Answer>();
  /** By the ID of a tool call that has no result yet. */
  readonly #callers = new Map<string, Answer>();
  /** For the main chain and for side chains: it stands in for a parent line that is missing. */
  readonly #latest = new Map<boolean, Place>();

  constructor(reading: Reading) {
    this.#reading = reading;
  }

  row({ value, where }: Row): void {
    const line = asObject(value);
    const [uuid, parent] = [asString(line.uuid), asString(line.parentUuid)];
    if (!line.type && isForeignCall(line)) this.#reading.skip(where, ANOTHER_FORMAT);
    if (uuid === null || this.#places.has(uuid)) return;
    const isSide = line.isSidechain === true;
    const from = parent === null ? START : (this.#places.get(parent) ?? this.#latest.get(isSide) ?? START);
    const place = line.type === 'assistant' ? this.#afterAnswer(line, from, where) : this.#afterOther(line, from);
    this.#places.set(uuid, place);
    this.#latest.set(isSide, place);
  }

  end(): void {
    for (const { where, from, content, lastLine } of this.#answers.values()) {
      const message = asObject(lastLine.message);
      const requestId = asString(lastLine.requestId);
      const retried = `Before this answer the transcript logs ${plural(from.failures, 'failed attempt')}.`;
      this.#reading.record({
        kind: 'http',
        where,
        method: 'POST',
        url: '',
        api: 'messages',
        startedAt: from.time ?? timeOf(lastLine.timestamp),
        durationMs: between(from.time, timeOf(lastLine.timestamp)),
        requestBody: { model: message.model, messages: messagesUpTo(from.step) },
        responseHeaders: requestId ? { 'request-id': requestId } : {},
        responseBody: { ...message, content },
        fidelity: 'transcript',
        ids: { session: [lastLine.sessionId, lastLine.agentId].filter(asString).join('/') || null },
        notes: [REBUILT, ...(message.stop_reason ? [] : [EARLY_COUNT]), ...(from.failures ? [retried] : [])],
      });
    }
  }

  #afterAnswer(line: JsonObject, from: Place, where: string): Place {
    const message = asObject(line.message);
    // Claude Code writes some notices of its own as if the model had.
    if (message.model === '<synthetic>' || line.isApiErrorMessage === true) return from;
    const id = asString(message.id ?? line.requestId) ?? where;
    const known = this.#answers.get(id);
    const content = known?.content ?? [];
    const step = known?.step ?? { before: from.step, messages: [{ role: 'assistant', content }] };
    const answer = known ?? { where, from, step, content, results: [], lastLine: line };
    this.#answers.set(id, answer);
    answer.lastLine = line;
    for (const block of asArray(message.content)) {
      content.push(block);
      if (dig(block, 'type') === 'tool_use') this.#callers.set(asText(dig(block, 'id')), answer);
    }
    return { step: known && from.step !== step.before ? from.step : step, time: timeOf(line.timestamp), failures: 0 };
  }

  #afterOther(line: JsonObject, from: Place): Place {
    if (line.subtype === 'compact_boundary') return START;
    if (line.subtype === 'api_error') return { ...from, failures: from.failures + 1 };
    const content = line.type === 'user' ? dig(line, 'message', 'content') : dig(line, 'attachment', 'prompt');
    if (!content) return from;
    const rest = Array.isArray(content) ? content.filter((block) => !this.#takeResult(block)) : content;
    const isEmpty = Array.isArray(rest) && !rest.length;
    const step = isEmpty ? from.step : { before: from.step, messages: [{ role: 'user', content: rest }] };
    return { ...from, step, time: timeOf(line.timestamp) };
  }

  /** Puts a tool's result directly after the answer that called for it. */
  #takeResult(block: Json): boolean {
    const id = asString(dig(block, 'tool_use_id'));
    const caller = id === null ? undefined : this.#callers.get(id);
    if (id === null || !caller) return false;
    this.#callers.delete(id);
    if (caller.results.push(block) === 1) caller.step.messages.push({ role: 'user', content: caller.results });
    return true;
  }
}

export const claudeCode: RowFormat = {
  kind: 'rows',
  name: 'Claude Code transcript',
  recognises: ({ rows }) =>
    rows
      .map(({ value }) => asObject(value))
      .some((line) => ('parentUuid' in line && 'sessionId' in line) || 'leafUuid' in line),
  open(reading) {
    reading.explain('The transcript holds no answer of the model.');
    return new TranscriptReader(reading);
  },
};
