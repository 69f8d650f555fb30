import { type Item, isUserContent } from '../../model/item.ts';
import { asObject, asString, dig, type Json, omit } from '../../model/json.ts';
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

/** The last blocks of user content, such as a document, that first turns share before their questions differ. */
function endsOfSharedInput(evidence: Evidence): Set<number> {
  const { capture, outlooks } = evidence.analysis;
  const ends = new Set<number>();
  for (const [index, { baseline }] of outlooks.entries()) {
    if (baseline === null || evidence.rootOf(index) !== index || !lacksBreakpoint(evidence, index)) continue;
    const [own = [], other = []] = [index, baseline].map((side) =>
      at(capture.exchanges, side).request?.input.flatMap((item) => item.blocks),
    );
    const lastShared = own[own.findIndex((block, place) => block.seen !== other[place]?.seen) - 1];
    if (lastShared && isUserContent(lastShared)) ends.add(lastShared.seen);
  }
  return ends;
}

/** Whether there was such a block to mark. */
function markSharedInput(turn: Turn, marker: Json): boolean {
  const ends = turn.parent ? null : turn.evidence.survey(endsOfSharedInput);
  const place = turn.news.findLastIndex((item) => item.blocks.some((block) => ends?.has(block.seen)));
  const item = turn.news[place];
  if (!item) return false;
  const part = Number(item.blocks.findLast((block) => ends?.has(block.seen))?.path.split('/')[2] ?? 0);
  turn.news = turn.news.with(place, marked(turn, item, marker, part));
  return true;
}

/** Replaces Anthropic's markers: one ends each shared part, and the automatic one follows the history. */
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
  markSharedInput(turn, marker);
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
  const marks = markSharedInput(turn, marker) || marksHead;
  if (options.mode === 'explicit') turn.fields = { ...turn.fields, prompt_cache_options: omit(options, 'mode') };
  else if (!marks) return null;
  return marks
    ? 'Puts a cache breakpoint at the end of the text that other requests share.'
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
