import type { Exchange } from '../model/exchange.ts';
import { asString, dig } from '../model/json.ts';
import { getOrAdd } from '../model/lists.ts';
import { type Family, familyOf, isInTable } from './families.ts';

/** How the model treats earlier reasoning by default, as a response tells it when its request left that open. */
function keepsReasoningByDefault({ request, response }: Exchange): boolean | null {
  const asked = dig(request?.fields, 'reasoning', 'context') ?? 'auto';
  const used = dig(response?.fields, 'reasoning', 'context');
  return asked === 'auto' && (used === 'all_turns' || used === 'current_turn') ? used === 'all_turns' : null;
}

/**
 * The family of each exchange. What responses say of a model outranks the name in the request, which on Azure is
 * a deployment's; a call with no answer goes by the others that used its name.
 */
export function familiesOf(exchanges: readonly Exchange[]): Family[] {
  const known = new Map<string, Family>();
  const servedByName = new Map<string | null, string>();
  const keepsByName = new Map<string | null, boolean>();
  const familyNamed = (model: string | null, { api }: Exchange, keeps?: boolean): Family =>
    getOrAdd(known, `${api} ${keeps} ${model}`, () => {
      const family = familyOf(model, api);
      return keeps === undefined || keeps === family.keepsReasoning ? family : { ...family, keepsReasoning: keeps };
    });

  const served = exchanges.map((exchange) => {
    const keeps = keepsReasoningByDefault(exchange);
    if (keeps !== null) keepsByName.set(exchange.model, keeps);
    const model = asString(exchange.response?.fields.model);
    if (!model || !isInTable(familyNamed(model, exchange))) return null;
    servedByName.set(exchange.model, model);
    return model;
  });
  return exchanges.map((exchange, index) => {
    const { model } = exchange;
    return familyNamed(served[index] ?? servedByName.get(model) ?? model, exchange, keepsByName.get(model));
  });
}
