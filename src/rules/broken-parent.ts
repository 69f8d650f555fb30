import { parentPointer } from '../model/body.ts';
import { type Exchange, isStored } from '../model/exchange.ts';
import { errorMatching, pointerNamedBy, wasAccepted } from './answers.ts';
import { BROKEN_PARENT_WORDINGS } from './broken-parent-wordings.ts';
import { type Diagnosis, faultOfParent } from './parent-faults.ts';
import { flawOfConversationId, flawOfParentId, flawOfRefusedId, formOf } from './parent-id.ts';
import type { Observation, Rule, Scene, Turn } from './rule.ts';
import { scopeChange } from './scope.ts';

const PARENT_ERROR = /previous.response|previous_message_id|thread_(not_found|fingerprint|unsupported)/i;
const CONVERSATION_ERROR = /conversation_not_found|Conversation with id|Invalid 'conversation|parameter: conversation/i;
const ITEM_ERROR = /Item with id '(?!rs_)[^']*' not found/i;
const MIXED_STATE_ERROR = /mutually.exclusive|only providing one of/i;
const FORK_ERROR = /thread_already_continued|thread_continue_in_flight/;
const UNSUPPORTED = /unsupported|not supported|unknown parameter|unrecognized/i;
const ZERO_RETENTION = /zero data retention|\bZDR\b/i;
const MOMENTS_MS = 60_000;

/** What the whole capture shows about parent IDs. */
interface Survey {
  readonly turns: readonly Turn[];
  /** For a request that was not accepted, the next one with its parent ID that was. */
  readonly nextSuccess: ReadonlyMap<number, Turn>;
  /** Each host with the forms of response ID that it issued. */
  readonly issuedForms: ReadonlySet<string>;
}

const formOnHost = ({ api, scope }: Exchange, id: string): string => `${api} ${scope.host} ${formOf(id)}`;

function surveyOf(turns: readonly Turn[]): Survey {
  const nextSuccess = new Map<number, Turn>();
  const issuedForms = new Set<string>();
  const successes = new Map<string, Turn>();
  for (const turn of turns.toReversed()) {
    const { exchange } = turn;
    if (exchange.response?.id) issuedForms.add(formOnHost(exchange, exchange.response.id));
    const id = exchange.request?.parentId;
    const success = id && successes.get(id);
    if (id && wasAccepted(exchange)) successes.set(id, turn);
    else if (success) nextSuccess.set(turn.index, success);
  }
  return { turns, nextSuccess, issuedForms };
}

function faultOfId({ exchange, link }: Scene, id: string, refused: boolean, survey: Survey): Diagnosis | null {
  if (!exchange.request || link.via === 'previous-response') return null;
  const flaw = (refused ? flawOfRefusedId : flawOfParentId)(exchange, id);
  const isHostsOwnKind = flaw === 'wrong-kind' && survey.issuedForms.has(formOnHost(exchange, id));
  if (flaw && !isHostsOwnKind) return [flaw];
  if (link.meantParent === null) return null;
  const meantId = survey.turns[link.meantParent]?.exchange.response?.id ?? '';
  return [meantId !== id && (meantId.includes(id) || id.includes(meantId)) ? 'malformed' : 'wrong-kind'];
}

function workedLater({ exchange }: Scene, later: Turn | undefined): Diagnosis | null {
  const soon = later && (later.exchange.startedAt ?? 0) - (exchange.startedAt ?? 0) <= MOMENTS_MS;
  return soon ? ['not-yet-visible', { later: later.index }] : null;
}

function diagnoseRefusal(scene: Scene, id: string, parent: Turn | undefined, survey: Survey): Diagnosis {
  const { exchange } = scene;
  if (errorMatching(exchange, ZERO_RETENTION)) return ['not-stored'];
  const shown = faultOfId(scene, id, true, survey) ?? (parent && faultOfParent(exchange, parent, true));
  if (errorMatching(exchange, UNSUPPORTED) && shown?.[0] !== 'not-stored') return ['unsupported'];
  const later = survey.nextSuccess.get(scene.index);
  const scopeWorks = shown?.[0] === 'other-scope' && later && !scopeChange(exchange, later.exchange);
  if (shown && !scopeWorks) return shown;
  const wasInMemory = parent?.exchange.socket && !isStored(parent.exchange);
  return workedLater(scene, later) ?? ['unknown', { evicted: wasInMemory ? parent.index : undefined }];
}

function parentIdFault(scene: Scene, error: string | undefined, survey: Survey): Observation | null {
  const { exchange, link } = scene;
  const id = exchange.request?.parentId ?? '';
  const parent = link.via === 'previous-response' ? scene.parent : undefined;
  const diagnosis = error
    ? diagnoseRefusal(scene, id, parent, survey)
    : (faultOfId(scene, id, false, survey) ?? (parent && faultOfParent(exchange, parent, false)));
  if (!diagnosis) return null;
  const [cause, values] = diagnosis;
  const meant = survey.turns[link.meantParent ?? -1];
  const meantId = meant?.exchange.response?.id ?? undefined;
  return {
    cause,
    severity: error ? 'error' : 'warning',
    pointer: parentPointer(exchange),
    values: { id, error, meant: meantId === id ? undefined : meant?.index, meantId, ...values },
    related: meant ? [{ exchange: meant.index, role: 'meant-parent' }] : [],
  };
}

function conversationFault(exchange: Exchange): Observation | null {
  const error = errorMatching(exchange, CONVERSATION_ERROR);
  if (!error) return null;
  const id = exchange.request?.conversationId ?? undefined;
  const cause = UNSUPPORTED.test(error) ? 'unsupported' : ((id && flawOfConversationId(id)) ?? 'unknown');
  return { cause, severity: 'error', pointer: '/conversation', values: { id, error } };
}

function itemFault(exchange: Exchange): Observation | null {
  const error = errorMatching(exchange, ITEM_ERROR);
  if (!error) return null;
  return { cause: 'missing-item', severity: 'error', pointer: pointerNamedBy(exchange, error), values: { error } };
}

export const brokenParent: Rule = {
  name: 'broken-parent',
  summary: 'The ID that names the history leads nowhere.',
  wordings: BROKEN_PARENT_WORDINGS,
  checker: ({ turns }) => {
    const survey = surveyOf(turns);
    return (scene) => {
      const { exchange } = scene;
      if (errorMatching(exchange, FORK_ERROR)) return null;
      const error = errorMatching(exchange, MIXED_STATE_ERROR) ? undefined : errorMatching(exchange, PARENT_ERROR);
      if (error) return parentIdFault(scene, error, survey);
      const isUnproven = exchange.request?.parentId && !wasAccepted(exchange);
      return (
        conversationFault(exchange) ??
        itemFault(exchange) ??
        (isUnproven ? parentIdFault(scene, undefined, survey) : null)
      );
    };
  },
};
