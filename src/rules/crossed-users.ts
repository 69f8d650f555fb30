import type { Exchange } from '../model/exchange.ts';
import { dig } from '../model/json.ts';
import { agentKey, isSubAgent } from './agents.ts';
import { isStateful } from './answers.ts';
import { quoted } from './phrases.ts';
import type { Rule } from './rule.ts';

interface Claim {
  id: string;
  exchange: number;
}

/** A user ID from a header counts when the body names nobody. */
const ownersOf = ({ owners, ids }: Exchange): Exchange['owners'] =>
  ids.user && !Object.keys(owners).length ? { 'user ID': ids.user } : owners;

function pointerTo({ fidelity, request }: Exchange, field: string): string | null {
  const [name = '', key = ''] = field.split('.');
  if (fidelity !== 'wire' || !request?.fields[name]) return null;
  return /^[a-z_-]+$/i.test(key) && dig(request.fields, name, key) ? `/${name}/${key}` : `/${name}`;
}

export const crossedUsers: Rule = {
  name: 'crossed-users',
  summary: 'One chain or conversation is used by more than one user or session.',
  wordings: {
    '': {
      title: 'Another user’s history',
      message: (v) =>
        `${v.field} is ${quoted(v.now)} here, but this history belongs to ${quoted(v.was)}, as of #${v.earlier}.`,
      why: 'The model sees one user’s turns while it answers another. Treat it as a data leak.',
      fix: 'Check on your server that the caller owns the response or conversation ID.',
    },
    session: {
      title: 'History crosses sessions',
      message: (v) =>
        `The session is ${quoted(v.now)} here, and was ${quoted(v.was)} in #${v.earlier}, which this request continues.`,
      why: 'A resumed chat looks like this, and so does a cursor shared between sessions by mistake.',
      fix: 'Key the cursor by session, and check ownership on your server.',
    },
  },
  checker: ({ turns }) => {
    // The last owner named along each chain, as a turn in between may name none.
    const claims: Array<ReadonlyMap<string, Claim>> = [];
    const nobody = new Map<string, Claim>();
    for (const { exchange, link, index } of turns) {
      const inherited = (isStateful(exchange) && claims[link.parent ?? -1]) || nobody;
      const own = Object.entries(ownersOf(exchange)).map(([field, id]) => [field, { id, exchange: index }] as const);
      claims.push(own.length ? new Map([...inherited, ...own]) : inherited);
    }
    return ({ exchange, parent }) => {
      if (!parent || !isStateful(exchange)) return null;
      for (const [field, now] of Object.entries(ownersOf(exchange))) {
        const claim = claims[parent.index]?.get(field);
        if (!claim || claim.id === now) continue;
        return {
          cause: null,
          severity: 'error',
          pointer: pointerTo(exchange, field),
          values: { field, now, was: claim.id, earlier: claim.exchange },
        };
      }
      const [now, was] = [exchange.ids.session, parent.exchange.ids.session];
      if (!now || !was || now === was) return null;
      if (isSubAgent(exchange) || agentKey(exchange) !== agentKey(parent.exchange)) return null;
      return { cause: 'session', severity: 'warning', values: { now, was, earlier: parent.index } };
    };
  },
};
