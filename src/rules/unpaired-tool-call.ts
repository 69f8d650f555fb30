import { inputPointer } from '../model/body.ts';
import { outputOf } from '../model/exchange.ts';
import { type Block, type Item, isProviderWritten } from '../model/item.ts';
import { dig } from '../model/json.ts';
import { errorMatching, pointerNamedBy } from './answers.ts';
import { providerSaid, quoted, when } from './phrases.ts';
import type { Observation, Rule, Scene, Wording } from './rule.ts';

type Cause = 'missing-output' | 'missing-call' | 'duplicate-output' | 'misplaced-output';

interface Fault {
  cause: Cause;
  block: Block;
  /** In the input; null for an inherited call. */
  index: number | null;
}

const ERRORS: ReadonlyArray<[Cause, RegExp]> = [
  ['missing-output', /No tool output found|must be followed by tool messages|ids were found without/i],
  [
    'missing-call',
    /No tool call found|must be a response to a prece+ding message|unexpected `tool_use_id`|not found in 'tool_calls'/i,
  ],
  ['duplicate-output', /must have a single result|multiple `tool_result` blocks|Duplicate value for 'tool_call_id'/i],
];

/** An async call may be answered in a later turn. */
const mayWait = (item: Item): boolean => dig(item.value, 'async') === true;

function findFaults({ exchange, link, held, parent }: Scene): Fault[] {
  const faults: Fault[] = [];
  const open = new Map<string, Fault & { interrupted: boolean; mayWait: boolean }>();
  const answered = new Set<string>();
  const expect = (item: Item, block: Block, index: number | null): void => {
    open.set(block.callId ?? '', { cause: 'missing-output', block, index, interrupted: false, mayWait: mayWait(item) });
  };
  // Older calls were some earlier request's to answer.
  for (const item of parent ? outputOf(parent.exchange) : []) {
    for (const block of item.blocks) if (held.openCalls.get(block.callId ?? '') === block) expect(item, block, null);
  }

  const isCopy = new Set([...link.repeats, ...link.copies].map(({ index }) => index));
  for (const [index, item] of link.sent.entries()) {
    if (isCopy.has(index)) continue;
    for (const block of item.blocks) {
      const { kind, callId } = block;
      if (kind === 'call' && callId) expect(item, block, index);
      else if (kind === 'result' && callId) {
        const call = open.get(callId);
        if (call?.interrupted) faults.push({ cause: 'misplaced-output', block, index });
        if (!call && (answered.has(callId) || (held.isAnswered(callId) && !held.openCalls.has(callId)))) {
          faults.push({ cause: 'duplicate-output', block, index });
        } else if (!call && link.complete && !held.openCalls.has(callId)) {
          faults.push({ cause: 'missing-call', block, index });
        }
        open.delete(callId);
        answered.add(callId);
      } else if (kind === 'compaction') open.clear();
      else if (open.size && exchange.api !== 'responses' && !isProviderWritten(block)) {
        for (const call of open.values()) call.interrupted = true;
      }
    }
  }
  return [...faults, ...[...open.values()].filter((call) => !call.mayWait)];
}

const wording = (title: string, evidence: string, fix: string): Wording => ({
  title,
  message: (v) =>
    `${evidence}${when(v.callId, `It is ${v.name ? `${v.name}, ` : ''}call ID ${quoted(v.callId)}.`)}${providerSaid(v)}`,
  why: 'Providers refuse a context in which calls and results do not pair up, and will refuse every later turn that carries it.',
  fix,
});

export const unpairedToolCall: Rule = {
  name: 'unpaired-tool-call',
  summary: 'A tool call lacks exactly one result, in the right place.',
  wordings: {
    'missing-output': wording(
      'Tool call never answered',
      'A tool call in the context has no result.',
      'Answer every call, if only to say that it was cancelled.',
    ),
    'missing-call': wording(
      'Tool result without its call',
      'A tool result answers a call that is not in the context.',
      'Prune a call and its result together.',
    ),
    'duplicate-output': wording(
      'Tool call answered twice',
      'A tool call has a second result.',
      'Send one result per call.',
    ),
    'misplaced-output': wording(
      'Tool result out of place',
      'Another message stands between a tool call and its result.',
      'Put the results directly after the calls, and anything else after them.',
    ),
  },
  checker:
    ({ turns }) =>
    (scene): Observation | null => {
      const { exchange } = scene;
      const [stated, pattern] = ERRORS.find(([, candidate]) => errorMatching(exchange, candidate)) ?? [];
      const error = pattern && errorMatching(exchange, pattern);
      const faults = exchange.fidelity === 'wire' && exchange.request ? findFaults(scene) : [];
      const fault = faults.find(({ block }) => error?.includes(block.callId ?? '')) ?? faults[0];
      if (!fault)
        return stated
          ? { cause: stated, severity: 'error', pointer: pointerNamedBy(exchange, error), values: { error } }
          : null;
      // A result for the call of a sibling is a stale cursor, which the fork rule reports.
      const madeBySibling = (index: number): boolean =>
        outputOf(turns[index]?.exchange ?? exchange).some((item) =>
          item.blocks.some(({ callId }) => callId === fault.block.callId),
        );
      if (
        fault.cause === 'missing-call' &&
        scene.link.inherited &&
        scene.parent?.link.children.slice(-32).some(madeBySibling)
      )
        return null;
      return {
        cause: fault.cause,
        severity: error ? 'error' : 'warning',
        pointer: fault.index === null ? null : inputPointer(exchange, fault.index, fault.block.path),
        values: { callId: fault.block.callId ?? undefined, name: fault.block.name ?? undefined, error },
      };
    },
};
