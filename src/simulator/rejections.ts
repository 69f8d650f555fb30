import type { JsonObject } from '../model/json.ts';

/** A request that the provider turns down. */
export class Rejection extends Error {
  readonly status: number;
  readonly body: JsonObject;

  constructor(message: string, param: string | null = null, code: string | null = null, status = 400) {
    super(message);
    this.status = status;
    this.body = { error: { message, type: 'invalid_request_error', param, code } };
  }
}

/** The wording that OpenAI uses, where it is known. */
export const reject = {
  bothSources: () =>
    new Rejection(
      "Mutually exclusive parameters: ''. Ensure you are only providing one of: 'previous_response_id' or 'conversation'.",
      null,
      'mutually_exclusive_parameters',
    ),
  noParent: (id: string) =>
    new Rejection(
      `Previous response with id '${id}' not found.`,
      'previous_response_id',
      'previous_response_not_found',
    ),
  notFound: (what: string, id: string) => new Rejection(`${what} with id '${id}' not found.`, null, null, 404),
  noRoute: (method: string, path: string) => new Rejection(`Invalid URL (${method} ${path})`, null, null, 404),
  missing: (param: string) =>
    new Rejection(`Missing required parameter: '${param}'.`, param, 'missing_required_parameter'),
  locked: () =>
    new Rejection(
      'Another process is currently operating on this conversation. Please retry in a few seconds.',
      'conversation',
      'conversation_locked',
    ),
  tooManyItems: (most: number, count: number) =>
    new Rejection(
      `Invalid 'items': array too long. Expected an array with maximum length ${most}, but got an array with length ${count} instead.`,
      'items',
      'array_above_max_length',
    ),
  duplicate: (id: string) =>
    new Rejection(`Duplicate item found with id ${id}. Remove duplicate items from your input and try again.`, 'input'),
  itemNotStored: (id: string) =>
    new Rejection(
      `Item with id '${id}' not found. Items are not persisted when \`store\` is set to false. Try again with \`store\` set to true, or remove this item from your input.`,
      'input',
      null,
      404,
    ),
  noSuccessor: (id: string) =>
    new Rejection(`Item '${id}' of type 'reasoning' was provided without its required following item.`, 'input'),
  noReasoning: (id: string, type: string, reasoningId: string) =>
    new Rejection(
      `Item '${id}' of type '${type}' was provided without its required 'reasoning' item: '${reasoningId}'.`,
      'input',
    ),
  badCiphertext: (id: string) =>
    new Rejection(`The encrypted content for item ${id} could not be verified.`, 'input', 'invalid_encrypted_content'),
  noOutput: (callId: string) => new Rejection(`No tool output found for function call ${callId}.`, 'input'),
  noCall: (callId: string) =>
    new Rejection(`No tool call found for function call output with call_id ${callId}.`, 'input'),
  unknownParameter: (param: string) => new Rejection(`Unknown parameter: '${param}'.`, param, 'unknown_parameter'),
  wrongAssistantPart: (param: string) =>
    new Rejection(
      "Invalid value: 'input_text'. Supported values are: 'output_text' and 'refusal'.",
      param,
      'invalid_value',
    ),
  triggerNotLast: (index: number) => new Rejection('A compaction_trigger must be the last item.', `input[${index}]`),
  tooLong: () =>
    new Rejection(
      'Your input exceeds the context window of this model. Please adjust your input and try again.',
      'input',
      'context_length_exceeded',
    ),
} satisfies Record<string, (...values: never[]) => Rejection>;
