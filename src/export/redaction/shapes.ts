// Where the protocol's own fields stand. A name counts only in its place: `temperature` in a tool's arguments is not one.
import { words } from './vocabulary.ts';

export interface Shape {
  /** What survives of a value that is no object: a listed word, a number or flag, or a public model's name. */
  readonly keeps?: 'word' | 'figure' | 'model';
  /** For an object, or each object of a list. Without them, the value is replaced as a whole. */
  readonly fields?: ReadonlyMap<string, Shape>;
}

const PRIVATE: Shape = {};
const WORD: Shape = { keeps: 'word' };
const FIGURE: Shape = { keeps: 'figure' };
const MODEL: Shape = { keeps: 'model' };

const names = new Set<string>();
/** Every name in any shape, for pointers and for errors that name a parameter. */
export const FIELD_NAMES: ReadonlySet<string> = names;

/** Each key is one or more names that have the same shape. */
function object(groups: Record<string, Shape>, keeps?: Shape['keeps']): Shape {
  const fields = Object.entries(groups).flatMap(([group, shape]) => words(group).map((name) => [name, shape] as const));
  for (const [name] of fields) names.add(name);
  return { fields: new Map(fields), keeps };
}

const MARKER = object({ 'type ttl mode': WORD });
const MARKED = { 'cache_control prompt_cache_breakpoint': MARKER };

const INNER_PART = {
  ...MARKED,
  'type detail': WORD,
  'text refusal image_url file file_id file_url file_data filename title annotations citations logprobs': PRIVATE,
  source: object({ 'type media_type': WORD, 'data url file_id': PRIVATE }),
};

const PART = object({
  ...INNER_PART,
  'id name input tool_use_id thinking signature data input_audio': PRIVATE,
  is_error: FIGURE,
  content: object(INNER_PART),
});

const CALLED = object({ 'name arguments input': PRIVATE });

export const HISTORY_ITEM = object({
  ...MARKED,
  'type role status phase execution': WORD,
  'id call_id tool_call_id name arguments input action operation result encrypted_content': PRIVATE,
  'refusal annotations reasoning_content server_label tools': PRIVATE,
  async: FIGURE,
  'content summary output': PART,
  function_call: CALLED,
  tool_calls: object({ type: WORD, id: PRIVATE, index: FIGURE, 'function custom': CALLED }),
});

export const SYSTEM_TEXT = PART;

const DEFINITION = { 'name description parameters input_schema format': PRIVATE, 'strict defer_loading': FIGURE };

export const TOOL = object({
  ...MARKED,
  ...DEFINITION,
  type: WORD,
  'server_label server_url allowed_tools': PRIVATE,
  'function custom': object(DEFINITION),
});

const FORMAT = object({ type: WORD, strict: FIGURE, 'name description schema json_schema': PRIVATE });

/** A response echoes most of these. */
const SETTINGS = {
  ...MARKED,
  model: MODEL,
  'type service_tier speed truncation include prompt_cache_retention reasoning_effort verbosity': WORD,
  'store stream background generate parallel_tool_calls temperature top_p top_k top_logprobs n': FIGURE,
  'max_tokens max_output_tokens max_completion_tokens max_tool_calls frequency_penalty presence_penalty': FIGURE,
  'previous_response_id prompt_cache_key user safety_identifier metadata client_metadata prompt': PRIVATE,
  'stop stop_sequences seed mcp_servers anthropic_version': PRIVATE,
  'instructions system': SYSTEM_TEXT,
  'input messages': HISTORY_ITEM,
  tools: TOOL,
  conversation: object({ id: PRIVATE }),
  thread: object({ type: WORD, previous_message_id: PRIVATE }),
  reasoning: object({ 'effort summary context mode': WORD }),
  thinking: object({ type: WORD, budget_tokens: FIGURE }),
  'text output_config': object({ format: FORMAT, 'verbosity effort': WORD }),
  'response_format output_format': FORMAT,
  tool_choice: object({ 'type mode': WORD, 'name function tools': PRIVATE }, 'word'),
  prompt_cache_options: object({ 'mode ttl': WORD, prewarm: FIGURE, comparison_response_id: PRIVATE }),
  context_management: object({ type: WORD, compact_threshold: FIGURE }),
  stream_options: object({ include_usage: FIGURE }),
};

export const REQUEST = object(SETTINGS);

const TOKEN_DETAILS = object({
  'cached_tokens cache_write_tokens reasoning_tokens thinking_tokens audio_tokens': FIGURE,
  'accepted_prediction_tokens rejected_prediction_tokens ephemeral_5m_input_tokens ephemeral_1h_input_tokens': FIGURE,
});

export const RESPONSE = object({
  ...SETTINGS,
  'id request_id system_fingerprint stop_sequence': PRIVATE,
  'object status role stop_reason': WORD,
  'created created_at completed_at simulated': FIGURE,
  output: HISTORY_ITEM,
  content: PART,
  choices: object({ index: FIGURE, finish_reason: WORD, message: HISTORY_ITEM, logprobs: PRIVATE }),
  error: object({ 'type code': WORD, 'message param': PRIVATE }),
  incomplete_details: object({ reason: WORD }),
  prompt_cache_diagnostics: object({ 'type reason': WORD, 'cache_missed_tokens comparison_reusable_tokens': FIGURE }),
  input_transformations: object({ 'type action reason': WORD, 'id path': PRIVATE }),
  usage: object({
    'input_tokens output_tokens prompt_tokens completion_tokens total_tokens': FIGURE,
    'cache_read_input_tokens cache_creation_input_tokens': FIGURE,
    'input_tokens_details output_tokens_details prompt_tokens_details completion_tokens_details': TOKEN_DETAILS,
    cache_creation: TOKEN_DETAILS,
    service_tier: WORD,
  }),
});
