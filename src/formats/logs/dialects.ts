import { asObject, asText, type Json, type JsonObject } from '../../model/json.ts';
import type { Api } from '../../model/record.ts';
import { type Message, type Part, unpacked } from './messages.ts';
import type { TurnRow } from './turn-row.ts';

export type TokenCounts = Pick<TurnRow, Extract<keyof TurnRow, `${string}_tokens`>>;

/** How one API spells what a log or a trace gave in terms of its own. */
interface Dialect {
  request(system: Message[], history: Message[]): JsonObject;
  response(output: Message): JsonObject;
  tool(definition: { name: Json | undefined; description: Json | undefined; parameters: Json | undefined }): JsonObject;
  usage(counts: TokenCounts): JsonObject;
}

export const withoutBlanks = (object: JsonObject): JsonObject =>
  Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined && value !== null));

const textIn = (messages: Message[]): string =>
  messages.flatMap(({ parts }) => parts.flatMap((part) => (part.kind === 'text' ? part.text : []))).join('\n');

function responsesItem(part: Part, role: string): JsonObject {
  switch (part.kind) {
    case 'text':
      return { role, content: [{ type: role === 'assistant' ? 'output_text' : 'input_text', text: part.text }] };
    case 'reasoning':
      return { type: 'reasoning', summary: [{ type: 'summary_text', text: part.text }] };
    case 'call':
      return { type: 'function_call', call_id: part.id, name: part.name, arguments: asText(part.input) };
    case 'result':
      return { type: 'function_call_output', call_id: part.id, output: asText(part.output) };
    case 'other':
      return { role, content: [part.value] };
  }
}

const responsesItems = ({ item, role, parts }: Message): JsonObject[] =>
  item ? [item] : parts.map((part) => responsesItem(part, role));

function anthropicBlock(part: Part): JsonObject {
  switch (part.kind) {
    case 'text':
      return { type: 'text', text: part.text };
    case 'reasoning':
      return { type: 'thinking', thinking: part.text };
    case 'call':
      return { type: 'tool_use', id: part.id, name: part.name, input: unpacked(part.input) ?? {} };
    case 'result': {
      const isBlocks = Array.isArray(part.output) && part.output.every((block) => 'type' in asObject(block));
      return { type: 'tool_result', tool_use_id: part.id, content: isBlocks ? part.output : asText(part.output) };
    }
    case 'other':
      return part.value;
  }
}

/** The results of parallel calls go back in one user message. */
function anthropicMessages(history: Message[]): JsonObject[] {
  const messages: Array<{ role: string; content: Json[] }> = [];
  for (const [index, { role, parts }] of history.entries()) {
    const joins = role === 'tool' && history[index - 1]?.role === 'tool';
    if (!joins) messages.push({ role: role === 'tool' ? 'user' : role, content: [] });
    for (const part of parts) messages.at(-1)?.content.push(anthropicBlock(part));
  }
  return messages;
}

function chatMessages({ role, parts }: Message): JsonObject[] {
  const messages: JsonObject[] = [];
  const content: JsonObject[] = [];
  const calls: JsonObject[] = [];
  let reasoning: string | undefined;
  for (const part of parts) {
    if (part.kind === 'result') messages.push({ role: 'tool', tool_call_id: part.id, content: asText(part.output) });
    else if (part.kind === 'reasoning') reasoning = (reasoning ?? '') + part.text;
    else if (part.kind !== 'call') content.push(anthropicBlock(part));
    else calls.push({ id: part.id, type: 'function', function: { name: part.name, arguments: asText(part.input) } });
  }
  if (!content.length && !calls.length) return messages;
  const isPlain = parts.every((part) => part.kind !== 'other') && content.length < 2;
  const extras = withoutBlanks({ reasoning_content: reasoning, tool_calls: calls.length ? calls : null });
  return [...messages, { role, content: isPlain ? (content[0]?.text ?? null) : content, ...extras }];
}

const openAiUsage = (counts: TokenCounts, input: string, output: string): JsonObject =>
  withoutBlanks({
    [input]: counts.input_tokens,
    [`${input}_details`]: withoutBlanks({
      cached_tokens: counts.cached_tokens,
      cache_write_tokens: counts.cache_write_tokens,
    }),
    [output]: counts.output_tokens,
    [`${output}_details`]: withoutBlanks({ reasoning_tokens: counts.reasoning_tokens }),
  });

export const DIALECTS: Record<Api, Dialect> = {
  responses: {
    request: (system, history) => ({ instructions: textIn(system) || null, input: history.flatMap(responsesItems) }),
    response: (output) => ({
      object: 'response',
      output: responsesItems(output).map((item) => ({ type: 'message', ...item })),
    }),
    tool: (definition) => ({ type: 'function', ...definition }),
    usage: (counts) => openAiUsage(counts, 'input_tokens', 'output_tokens'),
  },
  chat: {
    request: (system, history) => ({ messages: [...system, ...history].flatMap(chatMessages) }),
    response: (output) => ({
      object: 'chat.completion',
      choices: chatMessages(output).map((message, index) => ({ index, message })),
    }),
    tool: (definition) => ({ type: 'function', function: definition }),
    usage: (counts) => openAiUsage(counts, 'prompt_tokens', 'completion_tokens'),
  },
  messages: {
    request: (system, history) => ({
      system: system.length ? system.flatMap(({ parts }) => parts.map(anthropicBlock)) : null,
      messages: anthropicMessages(history),
    }),
    response: ({ parts }) => ({ type: 'message', role: 'assistant', content: parts.map(anthropicBlock) }),
    tool: ({ name, description, parameters }) => ({ name, description, input_schema: parameters }),
    usage: (counts) =>
      withoutBlanks({
        input_tokens: (counts.input_tokens ?? 0) - (counts.cached_tokens ?? 0) - (counts.cache_write_tokens ?? 0),
        cache_read_input_tokens: counts.cached_tokens,
        cache_creation_input_tokens: counts.cache_write_tokens,
        output_tokens: counts.output_tokens,
      }),
  },
};
