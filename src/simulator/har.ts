import { asText, type Json, type JsonObject } from '../model/json.ts';
import type { Headers, HttpRecord } from '../model/record.ts';

const pairsOf = (headers: Headers = {}): Json => Object.entries(headers).map(([name, value]) => ({ name, value }));

function entryOf(record: HttpRecord): JsonObject {
  const common = { httpVersion: 'HTTP/1.1', cookies: [], headersSize: -1, bodySize: -1 };
  const time = record.durationMs ?? 0;
  const text = asText(record.responseBody);
  return {
    startedDateTime: new Date(record.startedAt ?? 0).toISOString(),
    time,
    request: {
      method: record.method,
      url: record.url,
      headers: pairsOf(record.requestHeaders),
      queryString: [],
      postData: { mimeType: 'application/json', text: asText(record.requestBody) },
      ...common,
    },
    response: {
      status: record.status ?? 0,
      statusText: '',
      headers: pairsOf(record.responseHeaders),
      content: { size: text.length, mimeType: record.responseHeaders?.['content-type'] ?? '', text },
      redirectURL: '',
      ...common,
    },
    cache: {},
    timings: { send: 0, wait: time, receive: 0 },
    _simulated: record.simulated,
  };
}

/** Records as the text of a HAR file. */
export function harOf(records: readonly HttpRecord[]): string {
  const creator = { name: 'Turnlens simulator', version: '1' };
  return JSON.stringify({ log: { version: '1.2', creator, entries: records.map(entryOf) } });
}
