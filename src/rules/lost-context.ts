import { parentPointer } from '../model/body.ts';
import { outputOf, usageOf } from '../model/exchange.ts';
import { isProviderWritten, isSystemItem, textOf } from '../model/item.ts';
import { agentKey, isSubAgent } from './agents.ts';
import { capturesAnswers, isStateful, wasCutOff } from './answers.ts';
import { growthOf, mayChangeUnseen } from './growth.ts';
import { counted, figure, quoted } from './phrases.ts';
import type { Evidence, Observation, Rule, Turn } from './rule.ts';

const SOON_MS = 10 * 60_000;
const SHORTEST_SUMMARY = 40;

const hasNoHistory = ({ exchange, link }: Turn): boolean =>
  exchange.request !== null &&
  !isStateful(exchange) &&
  !link.sent.some((item) => item.blocks.some(isProviderWritten)) &&
  (exchange.fidelity !== 'structure' || (exchange.promptFacts?.inputCount ?? 1) <= 2);

/** Equal for two tries at one turn. A log with no prompts has only the application's IDs to go by. */
function turnKey({ exchange, link }: Turn): string | null {
  const { session, user, operation } = exchange.ids;
  if (exchange.fidelity === 'structure') return operation ?? session;
  const said = link.sent.filter((item) => !isSystemItem(item)).map((item) => item.seen);
  return said.length ? `${session} ${user} ${exchange.model} ${said.join()}` : null;
}

function droppedParents(turns: readonly Turn[]): Map<number, Observation> {
  const found = new Map<number, Observation>();
  const failures = new Map<string | null, Turn>();
  const hasAnswers = capturesAnswers(turns);
  for (const turn of turns) {
    const { exchange, link, index } = turn;
    const failed = exchange.outcome === 'rejected' || wasCutOff(exchange, hasAnswers);
    const failedOnChain = failed && (exchange.request?.parentId || link.inherited);
    if (!failedOnChain && !failures.size) continue;
    const key = turnKey(turn);
    const failure = failures.get(key);
    failures.delete(key);
    if (failedOnChain && key) failures.set(key, turn);
    if (!failure || !hasNoHistory(turn) || (exchange.startedAt ?? 0) - (failure.exchange.startedAt ?? 0) > SOON_MS)
      continue;
    found.set(index, {
      cause: 'parent-dropped',
      severity: exchange.fidelity === 'wire' && failure.exchange.outcome === 'rejected' ? 'error' : 'warning',
      values: { failed: failure.index },
      related: [{ exchange: failure.index, role: 'sibling' }],
    });
  }
  return found;
}

/** Whether the last answer was a compaction, or a summary with which the next turn starts afresh. */
function isHandedOver(last: Turn, next: Turn): boolean {
  const isQuoted = (text: string): boolean =>
    text.length >= SHORTEST_SUMMARY && next.link.sent.some((item) => textOf(item).includes(text));
  return outputOf(last.exchange).some((item) => item.blocks[0]?.kind === 'compaction' || isQuoted(textOf(item).trim()));
}

function restartedChains(turns: readonly Turn[]): Map<number, Observation> {
  const found = new Map<number, Observation>();
  const lastOfThread = new Map(turns.map((turn) => [turn.link.thread, turn.index]));
  const latest = new Map<string, Turn>();
  for (const turn of turns) {
    const { exchange, index } = turn;
    const { session } = exchange.ids;
    if (!session || exchange.outcome === 'rejected' || exchange.fidelity === 'transcript' || isSubAgent(exchange))
      continue;
    const key = `${session} ${agentKey(exchange)}`;
    const before = latest.get(key);
    const restarts = before && hasNoHistory(turn) && isStateful(before.exchange);
    // A side call leaves the chain to go on, and so takes no part.
    if (restarts && lastOfThread.get(before.link.thread) !== before.index) continue;
    latest.set(key, turn);
    if (!restarts || isHandedOver(before, turn)) continue;
    const related = [{ exchange: before.index, role: 'lost' }] as const;
    found.set(index, {
      cause: 'chain-restarted',
      severity: 'warning',
      values: { session, last: before.index },
      related,
    });
  }
  return found;
}

/** With no prompts we cannot rule out a compaction, so it takes a steep fall, and stays a warning. */
function fallInLog({ exchange }: Turn, parent: Turn): Omit<Observation, 'cause'> | null {
  const [reported = 0, expected = 0] = [exchange, parent.exchange].map((side) => usageOf(side)?.input);
  const sameInstructions = exchange.promptFacts?.hasInstructions === parent.exchange.promptFacts?.hasInstructions;
  const fell = reported > 0 && reported < 0.5 * expected && sameInstructions;
  return fell ? { severity: 'warning', values: { reported, expected } } : null;
}

function ignoredParents(evidence: Evidence): Map<number, Observation> {
  const found = new Map<number, Observation>();
  const missingTokens = new Map<number, number>();

  function shortfall(turn: Turn, parent: Turn): Omit<Observation, 'cause'> | null {
    const growth = turn.link.repeats.length || mayChangeUnseen(turn) ? null : growthOf(turn, evidence);
    if (!growth) return null;
    const { reported, history, tolerance } = growth;
    // What an ignored parent lacked is missing from the prediction too.
    const expected = growth.expected + (missingTokens.get(parent.index) ?? 0);
    const missing = expected - reported;
    if (missing <= tolerance || missing < 0.7 * history) return null;
    missingTokens.set(turn.index, missing);
    return { severity: 'error', values: { reported, expected } };
  }

  for (const turn of evidence.turns) {
    const { exchange, link, index } = turn;
    const parent = isStateful(exchange) ? evidence.turns[link.parent ?? -1] : undefined;
    const seen = parent && (exchange.fidelity === 'structure' ? fallInLog : shortfall)(turn, parent);
    const pointer = exchange.request?.parentId ? parentPointer(exchange) : '/conversation';
    if (seen) found.set(index, { cause: 'parent-ignored', pointer, ...seen });
  }
  return found;
}

const why = 'The call succeeds, but the model answers with no memory of the earlier turns.';

export const lostContext: Rule = {
  name: 'lost-context',
  summary: 'A turn goes on without the history that it should have had.',
  wordings: {
    'parent-dropped': {
      title: 'Retry dropped the history',
      message: (v) => `After #${v.failed} failed, the same input went out again with no parent and no history.`,
      why,
      fix: 'When the parent cannot be used, retry with the whole history.',
    },
    'chain-restarted': {
      title: 'Chain restarted',
      message: (v) =>
        `In session ${quoted(v.session)} the chain stops at #${v.last}, and this next turn has no parent and no history.`,
      why,
      fix: 'Persist the latest response ID with the session, where a restart or another worker will find it.',
    },
    'parent-ignored': {
      title: 'Endpoint ignored the parent',
      message: (v) =>
        `The provider counted ${counted(v.reported, 'input token')}, though the context holds about ${figure(v.expected)}.`,
      why,
      fix: 'This endpoint appears to keep no state. Use manual replay with it.',
    },
  },
  checker: (evidence) => {
    const found = new Map([
      ...ignoredParents(evidence),
      ...restartedChains(evidence.turns),
      ...droppedParents(evidence.turns),
    ]);
    return ({ index }) => found.get(index) ?? null;
  },
};
