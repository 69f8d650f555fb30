import { asObject, asText, parseJson } from '../../model/json.ts';
import { type Pasted, tokensFrom } from './command.ts';

const STREAM_LINE = /(?:[^\S\n]*(?:(data|event|id|retry|):(.*))?|\* .*|[{}] \[\d+ bytes data\])(?:\n|$)/y;
const OPENING_EVENT = /^(response\.created|message_start)$/;

/** One stream of server-sent events. It ends where other text, or the next stream, begins. */
export function readStream(text: string, start: number): Pasted {
  const lines: string[] = [];
  let end = start;
  let first: { id: unknown } | undefined;
  for (const [line, field, content = ''] of tokensFrom(text, start, STREAM_LINE)) {
    if (!line) break;
    const { type, id } = asObject(field === 'data' && parseJson(content));
    const isNext = OPENING_EVENT.test(asText(type)) || (id && first?.id && id !== first.id);
    if (first && isNext) break;
    if (type || id) first ??= { id };
    end += line.length;
    if (field !== undefined || !line.trim()) lines.push(line.trim());
  }
  return { end: Math.max(end, start + 1), side: 'response', call: { response: lines.join('\n') } };
}
