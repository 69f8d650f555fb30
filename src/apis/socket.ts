import { asNumber, asObject, asString, type JsonObject, omit, parseJson } from '../model/json.ts';
import { getOrAdd } from '../model/lists.ts';
import type { HttpRecord, SocketRecord } from '../model/record.ts';
import { isClosingEvent } from './responses-stream.ts';

type SocketCall = HttpRecord & { responseEvents: JsonObject[] };

/** Each `response.create` with the events that answer it. A lane answers its calls in the order they came. */
export function callsOnSocket(record: SocketRecord, connection: string): HttpRecord[] {
  const { frames, ...shared } = record;
  const calls: SocketCall[] = [];
  const waiting = new Map<string | null, SocketCall[]>();
  for (const [position, { direction, time, data }] of frames.entries()) {
    const event = asObject(typeof data === 'string' ? parseJson(data) : data);
    const lane = asString(event.stream_id);
    const queue = getOrAdd(waiting, lane, () => []);
    const [call] = queue;
    if (direction === 'send') {
      // The Realtime API uses the same frame type for something else.
      if (event.type !== 'response.create' || !('model' in event || 'input' in event)) continue;
      const sent: SocketCall = {
        ...shared,
        kind: 'http',
        method: 'POST',
        api: 'responses',
        where: `${record.where}, frame ${position + 1}`,
        startedAt: time ?? record.startedAt,
        requestBody: omit(event, 'type'),
        responseEvents: [],
        socket: { connection, lane },
      };
      calls.push(sent);
      queue.push(sent);
    } else if (call) {
      // An error may be followed by a `response.failed` for the same call, which has left the queue by then.
      if (event.type === 'response.failed' && !call.responseEvents.length) continue;
      call.responseEvents.push(event);
      if (event.type !== 'error' && !isClosingEvent(event)) continue;
      call.status = asNumber(event.status) ?? 200;
      call.durationMs = time !== null && call.startedAt ? time - call.startedAt : null;
      queue.shift();
    }
  }
  return calls;
}
