import type { Correction, Step } from '../types.ts';
import { block, fieldsOf, literalOf, methodOf, type Syntax, safeJson } from './literal.ts';
import { needsConversationId, type Target } from './target.ts';

const SYNTAX: Syntax = {
  indent: '    ',
  key: safeJson,
  constant: (value) => (value === null ? 'None' : value ? 'True' : 'False'),
};

const SHARED = 'model stream tools tool_choice temperature top_p metadata';
const OPENAI = `${SHARED} store parallel_tool_calls prompt_cache_key safety_identifier service_tier user`;

/** The keywords that each method has long had. It raises an error on one that it lacks, so the rest go in `extra_body`. */
const KEYWORDS: Record<string, string> = {
  'responses.create': `${OPENAI} input instructions previous_response_id conversation include reasoning text max_output_tokens truncation background`,
  'responses.compact': 'model input instructions previous_response_id',
  'chat.completions.create': `${OPENAI} messages response_format reasoning_effort max_tokens max_completion_tokens stream_options stop seed n`,
  'messages.create': 'model stream tools tool_choice metadata messages system max_tokens thinking stop_sequences',
};

function callOf(step: Step): string {
  const method = methodOf(step);
  const isKeyword = (name: string): boolean => (KEYWORDS[method] ?? 'items').split(' ').includes(name);
  const fields = fieldsOf(step, SYNTAX, 'conversation_id', (name) => (isKeyword(name) ? 1 : 2));
  const extra = fields.filter(([name]) => !isKeyword(name)).map(([name, code]) => `${safeJson(name)}: ${code}`);
  const values = [
    ...(step.path.endsWith('/items') ? ['conversation_id'] : []),
    ...fields.filter(([name]) => isKeyword(name)).map(([name, code]) => `${name}=${code}`),
    ...(extra.length ? [`extra_body=${block('{', extra, '}', SYNTAX, 1)}`] : []),
  ];
  const call = `client.${method}${block('(', values, ')', SYNTAX)}`;
  if (step.exchange === null) return step.defines ? `conversation_id = ${call}.id` : call;
  return `response = ${call}\n${step.body.stream ? 'for event in response:\n    print(event)' : 'print(response)'}`;
}

export function pythonOf(correction: Correction, { api, baseUrl, isDefault, query, headers }: Target): string {
  const name = api === 'messages' ? 'Anthropic' : 'OpenAI';
  const readsId = needsConversationId(correction);
  const options = [
    ...(isDefault ? [] : [`base_url=${safeJson(api === 'messages' ? baseUrl.replace(/\/v1$/, '') : baseUrl)}`]),
    ...(Object.keys(query).length ? [`default_query=${literalOf(query, SYNTAX, 1)}`] : []),
    ...(Object.keys(headers).length ? [`default_headers=${literalOf(headers, SYNTAX, 1)}`] : []),
  ];
  const paragraphs = [
    `${readsId ? 'import os\n\n' : ''}from ${name.toLowerCase()} import ${name}`,
    `client = ${name}${block('(', options, ')', SYNTAX)}`,
    ...(readsId
      ? ['# The conversation on which the earlier turns were sent.\nconversation_id = os.environ["CONVERSATION_ID"]']
      : []),
    ...[...correction.setUp, correction.step].map(callOf),
  ];
  return `${paragraphs.join('\n\n')}\n`;
}
