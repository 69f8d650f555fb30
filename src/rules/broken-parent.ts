import { CLOSING_GRACE_MS } from '../chain/conversations.ts';
import { parentPointer } from '../model/body.ts';
import { type Exchange, isStored } from '../model/exchange.ts';
import type { FindingValues } from '../model/finding.ts';
import { matches } from '../model/json.ts';
import { groupBy } from '../model/lists.ts';
import { errorMatching, pointerNamedBy, wasAccepted } from './answers.ts';
import { BROKEN_PARENT_WORDINGS } from './broken-parent-wordings.ts';
import { flawOfParentId, flawOfRefusedId } from './parent-id.ts';
import type { Observation, Rule, Scene, Turn } from './rule.ts';
import { scopeChange } from './scope.ts';

type Diagnosis = [cause: string, values?: FindingValues];

const PARENT_ERROR = /previous.response|previous_message_id|thread_(not_found|fingerprint|unsupported)/i;
const CONVERSATION_ERROR = /conversation_not_found|Conversation with id|Invalid 'conversation|parameter: conversation/i;
const ANOTHER_RULES_ERROR = /mutually.exclusive|only providing one of|thread_already|thread_continue_in/i;
const UNSUPPORTED = /unsupported|not supported|unknown parameter|unrecognized/i;
const ZERO_RETENTION = /zero data retention|\bZDR\b/i;
const KEPT_MS = { responses: 30 * 86_400_000, chat: 0, messages: 5 * 60_000 };
const MOMENTS_MS = 60_000;

function wasRunningAt(parent: Exchange, time: number | null): boolean {
  // Calls on one socket queue behind each other.
  return !parent.socket && time !== null && parent.endedAt !== null && parent.endedAt > time + CLOSING_GRACE_MS;
}

/** What the captured parent shows. Without a refusal, only what must fail counts. */
function faultOfParent(exchange: Exchange, { exchange: parent, index }: Turn, refused: boolean): Diagnosis | null {
  const values = { parent: index };
  if (exchange.api === 'responses' && !isStored(parent) && !parent.request?.fields.background) {
    if (!parent.socket) return ['not-stored', values];
    if (parent.socket.connection !== exchange.socket?.connection) return ['other-connection', values];
  }
  const scope = scopeChange(parent, exchange);
  if (scope && refused) return ['other-scope', { ...values, ...scope }];
  const failed = parent.outcome === 'rejected' || matches(/^(failed|cancelled)$/, parent.response?.fields.status);
  if (failed || wasRunningAt(parent, exchange.startedAt) || (refused && parent.outcome === 'open')) {
    return ['unfinished', { ...values, failed: Number(failed) }];
  }
  const ageMs = (exchange.startedAt ?? 0) - (parent.startedAt ?? Number.POSITIVE_INFINITY);
  const keptMs = KEPT_MS[exchange.api];
  return ageMs > keptMs ? ['expired', { ...values, ageMs, keptMs }] : null;
}

function faultOfId({ exchange, link }: Scene, id: string, meant: Turn | undefined, refused: boolean): Diagnosis | null {
  const flaw = link.via === 'previous-response' ? null : (refused ? flawOfRefusedId : flawOfParentId)(exchange, id);
  if (flaw) return [flaw];
  if (!meant) return null;
  const meantId = meant.exchange.response?.id ?? '';
  return [meantId !== id && (meantId.includes(id) || id.includes(meantId)) ? 'malformed' : 'wrong-kind'];
}

function otherStateError({ exchange }: Scene): Observation | null {
  const id = exchange.request?.conversationId ?? undefined;
  const conversation = errorMatching(exchange, CONVERSATION_ERROR);
  if (conversation) {
    const cause = UNSUPPORTED.test(conversation)
      ? 'unsupported'
      : /^(resp|req|msg|thread)_/.test(id ?? '')
        ? 'wrong-kind'
        : 'unknown';
    return { cause, severity: 'error', pointer: '/conversation', values: { id, error: conversation } };
  }
  const error = errorMatching(exchange, /Item with id '(?!rs_)[^']*' not found/i);
  if (!error) return null;
  return {
    cause: 'missing-item',
    severity: 'error',
    pointer: pointerNamedBy(exchange, error),
    values: { error },
  };
}

export const brokenParent: Rule = {
  name: 'broken-parent',
  summary: 'The ID that names the history leads nowhere.',
  wordings: BROKEN_PARENT_WORDINGS,
  checker: ({ turns }) => {
    const accepted = turns.filter((turn) => turn.exchange.request?.parentId && wasAccepted(turn.exchange));
    const acceptedUses = groupBy(accepted, (turn) => turn.exchange.request?.parentId);

    function workedLater({ index, exchange }: Scene, id: string): Diagnosis | null {
      const later = acceptedUses.get(id)?.find((turn) => turn.index > index);
      const soon = later && (later.exchange.startedAt ?? 0) - (exchange.startedAt ?? 0) <= MOMENTS_MS;
      return soon ? ['not-yet-visible', { later: later.index }] : null;
    }

    return (scene) => {
      const { exchange, link } = scene;
      const error = errorMatching(exchange, ANOTHER_RULES_ERROR) ? undefined : errorMatching(exchange, PARENT_ERROR);
      const id = exchange.request?.parentId ?? '';
      const other = error ? null : otherStateError(scene);
      if (other || (!id && !error) || (wasAccepted(exchange) && !error)) return other;

      const refused = error !== undefined;
      const meant = turns[link.meantParent ?? -1];
      const parent = link.via === 'previous-response' ? scene.parent : undefined;
      const stated: Diagnosis | null = ZERO_RETENTION.test(error ?? '')
        ? ['not-stored']
        : UNSUPPORTED.test(error ?? '')
          ? ['unsupported']
          : null;
      const [cause, values] =
        stated ??
        (exchange.request && faultOfId(scene, id, meant, refused)) ??
        (parent && faultOfParent(exchange, parent, refused)) ??
        (refused ? (workedLater(scene, id) ?? ['unknown']) : []);
      if (!cause) return null;
      const meantId = meant?.exchange.response?.id ?? undefined;
      return {
        cause,
        severity: refused ? 'error' : 'warning',
        pointer: parentPointer(exchange),
        values: { id, error, meant: meantId === id ? undefined : meant?.index, meantId, ...values },
        related: meant ? [{ exchange: meant.index, role: 'meant-parent' }] : [],
      };
    };
  },
};
