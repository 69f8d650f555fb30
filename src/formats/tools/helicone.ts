import { asId, asString } from '../../model/json.ts';
import { headersOf, numberOf, timeOf } from '../fields.ts';
import { sidesOf } from '../logs/call.ts';
import { exportFormat, objectIn } from './export-format.ts';
import { countsIn } from './usage.ts';

const NO_BODIES = 'This Helicone row has no request body. Export with --include-body to see prompts.';

export const helicone = exportFormat({
  name: 'Helicone export',
  lists: ['data'],
  bodies: ['request_body'],
  isOurs: (row) => 'request_created_at' in row && 'response_status' in row,
  callOf(row) {
    const sides = sidesOf(row.request_body, row.response_body);
    const status = numberOf(row.response_status) ?? 0;
    const isAnswered = status > 0 && status < 400;
    return {
      ...sides,
      url: asString(row.target_url ?? row.request_path),
      time: timeOf(row.request_created_at),
      duration_ms: numberOf(row.delay_ms),
      model: asString(row.request_model ?? row.model ?? row.response_model),
      // Helicone gives its own failures, such as a timeout, a negative status.
      http_status: status > 0 ? status : null,
      user_id: asId(row.request_user_id),
      session_id: headersOf(objectIn(row.request_properties ?? row.properties))['helicone-session-id'],
      ...(isAnswered && countsIn(row)),
      notes: sides.request ? [] : [NO_BODIES],
    };
  },
});
