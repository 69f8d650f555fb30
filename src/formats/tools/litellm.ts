import { asId, asObject, asString, dig } from '../../model/json.ts';
import { headersOf, numberOf, timeOf } from '../fields.ts';
import { sidesOf } from '../logs/call.ts';
import { unpacked } from '../logs/messages.ts';
import { isRequestBody } from '../logs/shapes.ts';
import { between, exportFormat, objectIn } from './export-format.ts';
import { countsIn } from './usage.ts';

const MODEL_CALL = /^(a?completion|a?responses|anthropic_messages|)$/;

/** The StandardLoggingPayload of callbacks, and rows of the spend log. */
export const liteLlm = exportFormat({
  name: 'LiteLLM log',
  lists: ['data'],
  isOurs: (row) => 'call_type' in row && 'startTime' in row && ('response_cost' in row || 'spend' in row),
  callOf(row) {
    if (!MODEL_CALL.test(asString(row.call_type) ?? '')) return null;
    const metadata = objectIn(row.metadata);
    const failure = objectIn(row.error_information ?? metadata.error_information);
    const sent = objectIn(row.proxy_server_request);
    const body = [sent, sent.body].find(isRequestBody);
    // Bodies are "{}" unless the proxy is set to store prompts.
    const [messages, response] = [row.messages, row.response].map((value) =>
      JSON.stringify(unpacked(value)) === '{}' ? undefined : value,
    );
    const failed = (row.status ?? metadata.status) === 'failure';
    const time = timeOf(row.startTime);
    const settings = objectIn(row.model_parameters);
    return {
      ...sidesOf(body ?? messages, response),
      ...(row.call_type === 'anthropic_messages' && { api: 'messages' }),
      time,
      duration_ms: between(time, timeOf(row.endTime)),
      model: asString(row.model),
      settings,
      tools: settings.tools,
      response_id: failed ? null : asId(row.id ?? row.request_id),
      session_id: asId(row.session_id),
      user_id: asId(row.end_user),
      status: failed ? 'failed' : 'completed',
      http_status: failed ? numberOf(failure.error_code) : null,
      error_message: failed ? asString(row.error_str ?? failure.error_message) : null,
      responseHeaders: headersOf(dig(objectIn(row.hidden_params), 'additional_headers')),
      ...(!failed && countsIn({ ...row, ...asObject(metadata.usage_object) })),
    };
  },
});
