import { inputPointer, systemPointer } from '../model/body.ts';
import { type Block, isProviderWritten, isSystemText, isUserContent } from '../model/item.ts';
import { canonicalJson, parseJson } from '../model/json.ts';
import { excerpt } from '../model/wording.ts';
import { commonPrefix, nodesAfter, type Prefix } from './prefix-tree.ts';
import type { Prompt } from './prompt.ts';
import { firstDifference, isVolatileChange, lineAt } from './text-change.ts';
import type { BreakCause, Difference } from './types.ts';
import { headBlocks, historyBlocks, keepsReasoning } from './visibility.ts';

/** A difference, with the estimated tokens that come before it. */
export type PlacedDifference = Difference & { readonly estimatedAt: number };
type Node = Prefix & { block: Block };

const MOST_HISTORY_DIFFERENCES = 3;

const asJson = (block: Block): string =>
  `${block.name} ${block.callId} ${canonicalJson(parseJson(block.text) ?? block.text)}`;
const sameSet = (a: string[], b: string[]): boolean => a.toSorted().join('\n') === b.toSorted().join('\n');
const isEditOf = (was: Block | undefined, now: Block | undefined): boolean =>
  !!was &&
  !!now &&
  was.kind === now.kind &&
  isSystemText(was) === isSystemText(now) &&
  (isSystemText(was) || was.role === now.role);

function textDifference(
  was: Block | undefined,
  now: Block | undefined,
): Pick<Difference, 'offset' | 'before' | 'after'> {
  const offset = isEditOf(was, now) ? firstDifference(was?.text ?? '', now?.text ?? '') : 0;
  const quote = (block: Block | undefined): string => (block ? lineAt(block.text, offset) || `[${block.type}]` : '');
  return { offset, before: quote(was), after: quote(now) };
}

/** The tokens up to a character of a node's block. */
function tokensBefore(start: Prefix, node: Node | undefined, offset: number): number {
  const share = offset && node ? offset / Math.max(offset, node.block.text.length) : 0;
  return start.tokens + Math.floor(share * ((node?.tokens ?? 0) - start.tokens));
}

function settingDifferences(prompt: Prompt, baseline: Prompt, historyOnly: boolean): PlacedDifference[] {
  const valueIn = ({ settings }: Prompt, pointer: string): string =>
    settings.find((setting) => setting.pointer === pointer)?.value ?? '';
  const stated = [...prompt.settings, ...baseline.settings].filter((setting) => setting.historyOnly === historyOnly);
  return [...new Set(stated.map((setting) => setting.pointer))].flatMap((pointer) => {
    const [was, now] = [valueIn(baseline, pointer), valueIn(prompt, pointer)];
    if (was === now) return [];
    const offset = firstDifference(was, now);
    const estimatedAt = historyOnly ? prompt.head.tokens : 0;
    return {
      cause: 'setting-changed',
      pointer,
      offset,
      before: lineAt(was, offset),
      after: lineAt(now, offset),
      estimatedAt,
    };
  });
}

function toolDifferences(prompt: Prompt, baseline: Prompt): PlacedDifference[] {
  if (prompt.toolsEnd === baseline.toolsEnd) return [];
  const shared = commonPrefix(prompt.toolsEnd, baseline.toolsEnd);
  const [was = [], now = []] = [baseline, prompt].map((side) =>
    nodesAfter(shared, side.toolsEnd).map((node) => node.block),
  );
  const place = headBlocks(prompt.tools, prompt.exchange).filter((tool) => !tool.omitted)[shared.length];
  const where = { pointer: place ? `/tools/${place.index}` : '/tools', estimatedAt: shared.tokens };
  const sameTools = sameSet(was.map(asJson), now.map(asJson));
  if (was[0]?.name === now[0]?.name) {
    return [{ ...where, ...textDifference(was[0], now[0]), cause: sameTools ? 'key-order' : 'tools-changed' }];
  }
  const names = (tools: Block[]): string => excerpt(tools.map((tool) => tool.name).join(', '), 120);
  const cause = sameTools ? 'tools-reordered' : 'tools-changed';
  return [{ ...where, cause, offset: 0, before: names(was), after: names(now) }];
}

const systemCause = ({ before, after }: Pick<Difference, 'before' | 'after'>, isEdit: boolean): BreakCause =>
  isEdit && isVolatileChange(before, after) ? 'volatile-text' : 'instructions-edited';

function systemDifferences(prompt: Prompt, baseline: Prompt): PlacedDifference[] {
  const [was = [], now = []] = [baseline, prompt].map((side) => nodesAfter(side.toolsEnd, side.head));
  let position = 0;
  while (position < now.length && was[position]?.block.seen === now[position]?.block.seen) position++;
  if (position === now.length && position === was.length) return [];
  const change = textDifference(was[position]?.block, now[position]?.block);
  const visible = headBlocks(prompt.system ? [prompt.system] : [], prompt.exchange).filter((part) => !part.omitted);
  return [
    {
      ...change,
      cause: systemCause(change, was.length > 0 && now.length > 0),
      pointer: systemPointer(prompt.exchange) + (visible[position]?.block.path ?? ''),
      estimatedAt: tokensBefore(now[position - 1] ?? prompt.toolsEnd, now[position], change.offset),
    },
  ];
}

function historyCause(
  prompt: Prompt,
  start: Prefix,
  was: Node[],
  now: Node[],
  change: Omit<Difference, 'cause' | 'pointer'>,
): BreakCause {
  const [old, current] = [was[0]?.block, now[0]?.block];
  const oldBlocks = new Set(was.map((node) => node.block.seen));
  if (now.some(({ block }) => block.kind === 'compaction' && !oldBlocks.has(block.seen))) return 'compaction';
  const dropsReasoning =
    !keepsReasoning(prompt.exchange, prompt.family) && now.some(({ block }) => isUserContent(block));
  if (old?.kind === 'reasoning' && dropsReasoning) return 'reasoning-dropped';
  const edited = isEditOf(old, current);
  const inOpening = start.length <= prompt.history.opening.length;
  if (old && current && (edited ? isSystemText(old) : inOpening && (isSystemText(old) || isSystemText(current)))) {
    return systemCause(change, true);
  }
  if (old && current && edited && old.kind === 'call' && asJson(old) === asJson(current)) return 'key-order';

  // Trimmed: nothing before the cut but the opening and perhaps a pinned first message, and the rest moved up.
  const isAtStart = start.length <= prompt.history.opening.length + 1;
  const movedUp = current && (oldBlocks.has(current.seen) || (isProviderWritten(current) && was.length > 1));
  const isStillThere = now.some(({ block }, index) => index > 0 && block.seen === old?.seen && old.text.length > 40);
  return isAtStart && movedUp && !isStillThere ? 'history-trimmed' : 'history-edited';
}

function historyDifferences(prompt: Prompt, baseline: Prompt, openingOnly: boolean): PlacedDifference[] {
  const end = (side: Prompt): Prefix => (openingOnly ? side.history.opening : side.history.prefix);
  const shared = commonPrefix(end(prompt), end(baseline));
  if (shared === end(baseline)) return [];
  const [was, now] = [nodesAfter(shared, end(baseline)), nodesAfter(shared, end(prompt))];
  const sent = historyBlocks(prompt.link.sent, keepsReasoning(prompt.exchange, prompt.family)).filter(
    (part) => !part.omitted,
  );
  const inherited = prompt.history.prefix.length - sent.length;

  const differences: PlacedDifference[] = [];
  for (let position = 0; position < was.length && differences.length < MOST_HISTORY_DIFFERENCES; position++) {
    const [old, current] = [was[position], now[position]];
    if (old?.block.seen === current?.block.seen) continue;
    const start = now[position - 1] ?? shared;
    const change = textDifference(old?.block, current?.block);
    const cause = historyCause(prompt, start, was.slice(position), now.slice(position), change);
    const place = sent[start.length - inherited];
    const isShift = cause === 'history-trimmed' || cause === 'compaction' || cause === 'reasoning-dropped';
    differences.push({
      ...change,
      cause,
      pointer: place ? inputPointer(prompt.exchange, place.index, isShift ? '' : place.block.path) : null,
      estimatedAt: prompt.head.tokens + tokensBefore(start, current, change.offset),
    });
    // Past an insertion or a removal the two no longer line up.
    if (
      isShift ||
      !isEditOf(old?.block, current?.block) ||
      was[position + 1]?.block.seen !== now[position + 1]?.block.seen
    )
      break;
  }
  return differences;
}

/** Where a prompt fails to extend its baseline, in the order in which the model reads it. */
export function differencesFrom(baseline: Prompt, prompt: Prompt, openingOnly: boolean): PlacedDifference[] {
  return [
    ...(prompt.space === baseline.space ? [] : settingDifferences(prompt, baseline, false)),
    ...toolDifferences(prompt, baseline),
    ...(prompt.head === baseline.head ? [] : systemDifferences(prompt, baseline)),
    ...(prompt.historySpace === baseline.historySpace ? [] : settingDifferences(prompt, baseline, true)),
    ...historyDifferences(prompt, baseline, openingOnly),
  ];
}
