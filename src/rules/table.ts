import type { Explanation, Finding } from '../model/finding.ts';
import { brokenParent } from './broken-parent.ts';
import { brokenReasoning } from './broken-reasoning.ts';
import { cacheMiss } from './cache-miss.ts';
import { contextPressure } from './context-pressure.ts';
import { crossedUsers } from './crossed-users.ts';
import { fork } from './fork.ts';
import { lostContext } from './lost-context.ts';
import { lostInstructions } from './lost-instructions.ts';
import { mixedState } from './mixed-state.ts';
import { prefixBreak } from './prefix-break.ts';
import { repeatedHistory } from './repeated-history.ts';
import { retriedRejection } from './retried-rejection.ts';
import type { Rule } from './rule.ts';
import { stackedInstructions } from './stacked-instructions.ts';
import { uncachedInstructions } from './uncached-instructions.ts';
import { unpairedToolCall } from './unpaired-tool-call.ts';

/** Where two rules could claim a token, the earlier one gets it. */
export const RULES: readonly Rule[] = [
  mixedState,
  repeatedHistory,
  brokenParent,
  lostInstructions,
  stackedInstructions,
  lostContext,
  crossedUsers,
  unpairedToolCall,
  brokenReasoning,
  retriedRejection,
  prefixBreak,
  cacheMiss,
  uncachedInstructions,
  fork,
  contextPressure,
];

export function explain({ rule, cause, values }: Pick<Finding, 'rule' | 'cause' | 'values'>): Explanation {
  const wording = RULES.find(({ name }) => name === rule)?.wordings[cause ?? ''];
  // A saved capture from a later release can hold a cause that this one does not know.
  if (!wording) return { title: [rule, cause].filter(Boolean).join(': '), message: '', why: '', fix: '' };
  // A quotation that ends a sentence of its own needs no second full stop.
  return { ...wording, message: wording.message(values).replace(/([.?!。])”\./g, '$1”') };
}
