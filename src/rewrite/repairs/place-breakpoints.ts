import type { Item } from '../../model/item.ts';
import { asObject, asString, dig, omit } from '../../model/json.ts';
import { at } from '../../model/lists.ts';
import type { Evidence } from '../evidence.ts';
import { isMarked, marked, unmarked } from '../markers.ts';
import { contextOf, listOf, type Repair, type Turn } from '../turn.ts';

function lacksBreakpoint(evidence: Evidence, index: number): boolean {
  if (evidence.has(index, 'cache-miss/no-breakpoint') || evidence.has(index, 'cache-miss/bad-breakpoint')) return true;
  // Once its changing lines are moved, a prompt that had no use for a breakpoint has.
  const { family, expected } = at(evidence.analysis.outlooks, index);
  const { request } = at(evidence.analysis.capture.exchanges, index);
  if (!request || expected.input < family.minimumTokens || !evidence.breaks(index, 'volatile-text')) return false;
  const items = [...(request.system ? [request.system] : []), ...request.tools, ...request.input];
  const isUnmarked = !request.fields.cache_control && !items.some(isMarked);
  return family.caching === 'markers'
    ? isUnmarked
    : family.caching === 'breakpoints' && evidence.rootOf(index) === index;
}

const unmarkedThreads = (evidence: Evidence): Set<number> =>
  evidence.threadsWhere((index) => lacksBreakpoint(evidence, index));

const threadsSharingAHead = (evidence: Evidence): Set<number> =>
  evidence.threadsWhere((index) => evidence.rootOf(index) === index && lacksBreakpoint(evidence, index));

/** Whether its thread opens as another does, with no breakpoint where the two part. */
export const sharesHead = ({ evidence, index }: Turn): boolean =>
  evidence.survey(threadsSharingAHead).has(evidence.rootOf(index));

/** Replaces Anthropic's markers by two: one after the system text, and the automatic one that follows the history. */
export function remark(turn: Turn, ttl: string | null): void {
  const marker = { type: 'ephemeral', ...(ttl && { ttl }) };
  const clear = (items: readonly Item[]): Item[] => items.map((item) => unmarked(turn, item));
  if (turn.earlier) turn.earlier = { ...turn.earlier, before: null, items: clear(listOf(turn.earlier)) };
  turn.head = clear(turn.head);
  turn.news = clear(turn.news);
  turn.tools = clear(turn.tools);
  const lastTool = turn.tools.findLastIndex((tool) => !tool.blocks[0]?.deferred);
  if (turn.system) turn.system = marked(turn, unmarked(turn, turn.system), marker);
  else turn.tools = turn.tools.map((tool, place) => (place === lastTool ? marked(turn, tool, marker) : tool));
  turn.fields = { ...turn.fields, cache_control: marker };
}

function placeForAnthropic(turn: Turn): string {
  const items = [...(turn.system ? [turn.system] : []), ...turn.tools, ...contextOf(turn)];
  const asksForAnHour = items.some((item) => item.blocks.some((block) => block.marker?.ttl === '1h'));
  remark(turn, asksForAnHour ? '1h' : asString(dig(turn.fields, 'cache_control', 'ttl')));
  return 'Sets cache_control where the fixed text ends, and at the top level so that it follows the history.';
}

function placeForOpenAi(turn: Turn): string | null {
  const options = asObject(turn.fields.prompt_cache_options);
  const marker = { mode: 'explicit' };
  const last = turn.head.at(-1) ?? turn.lead;
  const marksHead = !!last && sharesHead(turn) && !isMarked(last);
  if (marksHead && last === turn.lead) turn.lead = marked(turn, last, marker);
  else if (marksHead) turn.head = turn.head.with(-1, marked(turn, last, marker));
  if (options.mode === 'explicit') turn.fields = { ...turn.fields, prompt_cache_options: omit(options, 'mode') };
  else if (!marksHead) return null;
  return marksHead
    ? 'Puts a cache breakpoint at the end of the system text that other requests share.'
    : 'Leaves explicit mode, so that a breakpoint follows the history.';
}

export const placeBreakpoints: Repair = {
  name: 'place-breakpoints',
  label: 'Place cache breakpoints',
  mends: ['cache-miss/no-breakpoint', 'cache-miss/bad-breakpoint'],
  apply(turn) {
    const { evidence, index, exchange } = turn;
    if (!evidence.survey(unmarkedThreads).has(evidence.rootOf(index))) return null;
    if (exchange.api === 'messages') return placeForAnthropic(turn);
    return at(evidence.analysis.outlooks, index).family.caching === 'breakpoints' ? placeForOpenAi(turn) : null;
  },
};
