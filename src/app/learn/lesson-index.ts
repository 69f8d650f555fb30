// The inspector links to lessons, so this file holds their names and none of their content.
import type { RuleName } from '../../model/finding.ts';

export const LESSON_TITLES = {
  state: 'Where state lives',
  'one-source': 'One source of history',
  prefix: 'The prefix',
  'parent-ids': 'Invalid parent IDs',
  instructions: 'Instructions',
  retention: 'Retention',
  branches: 'Branches and retries',
  'marker-test': 'The two-turn marker test',
  breakpoints: 'Cache breakpoints',
  'tool-calls': 'Tool calls',
  reasoning: 'Reasoning items',
  owners: 'Whose history it is',
  window: 'The context window',
  choosing: 'Choosing a strategy',
} as const;

export type LessonId = keyof typeof LESSON_TITLES;

const BY_RULE: Record<RuleName, LessonId> = {
  'mixed-state': 'one-source',
  'repeated-history': 'one-source',
  'broken-parent': 'parent-ids',
  'lost-instructions': 'instructions',
  'stacked-instructions': 'instructions',
  'uncached-instructions': 'instructions',
  'lost-context': 'state',
  fork: 'branches',
  'retried-rejection': 'branches',
  'crossed-users': 'owners',
  'unpaired-tool-call': 'tool-calls',
  'broken-reasoning': 'reasoning',
  'prefix-break': 'prefix',
  'cache-miss': 'breakpoints',
  'context-pressure': 'window',
};

/** Causes that belong to another idea than the rest of their rule. */
const BY_CAUSE: Readonly<Record<string, LessonId>> = {
  'broken-parent.not-stored': 'retention',
  'broken-parent.expired': 'retention',
  'broken-parent.other-connection': 'retention',
  'broken-parent.missing-item': 'retention',
  'broken-parent.unsupported': 'marker-test',
  'lost-context.parent-ignored': 'marker-test',
  'prefix-break.reasoning-dropped': 'reasoning',
  'prefix-break.compaction': 'window',
};

/** The lesson for a rule and cause, and the address of the step that explains them. */
export function lessonFor(rule: RuleName, cause: string | null): { id: LessonId; key: string; address: string } {
  const key = cause ? `${rule}.${cause}` : rule;
  const id = BY_CAUSE[key] ?? BY_RULE[rule];
  return { id, key, address: `#/learn/${id}/cases?${new URLSearchParams({ finding: key })}` };
}
