import { type Exchange, outputOf } from '../model/exchange.ts';
import { type Block, type Item, isProviderWritten, isSystemText } from '../model/item.ts';
import { getOrAdd } from '../model/lists.ts';
import type { Pool } from '../model/pool.ts';
import { newestFirst } from './history.ts';
import type { History } from './types.ts';

export interface ContentMatch {
  parent: number;
  via: 'content' | 'extension';
  skipsTurns: boolean;
}

interface Candidate {
  index: number;
  context: History;
  /** All the text of its output, or null if no whole answer was seen. */
  answer: string | null;
}

// A short answer or a reused ID has many owners; only the latest few are weighed, over their last few turns.
const MOST_CANDIDATES = 32;
const COMPARED_BLOCKS = 24;
const MOST_SKIPPED_TURNS = 8;
// Long enough not to come up in two threads by chance.
export const TELLING_ID = 12;
export const TELLING_TEXT = 80;

const isDialogue = (block: Block): boolean => !isSystemText(block) && block.kind !== 'other';
/** Clients drop or respell these on replay, so they say nothing about what came before. */
const isComparable = (block: Block): boolean =>
  isDialogue(block) && block.kind !== 'reasoning' && block.kind !== 'hosted';

const hashOf = (blocks: readonly Block[]): number =>
  blocks.reduce((hash, block) => (Math.imul(hash, 0x01000193) ^ block.seen) | 0, blocks.length);

const joinedText = (blocks: readonly Block[]): string =>
  blocks.flatMap((block) => (block.kind === 'text' ? block.text : [])).join('');

function blocksOf(items: readonly Item[], keep: (block: Block) => boolean): Block[] {
  const blocks: Block[] = [];
  for (const item of items) for (const block of item.blocks) if (keep(block)) blocks.push(block);
  return blocks;
}

/** How well what a candidate saw agrees with what precedes its output in the request. 0 is not at all. */
function agreement(context: History, preceding: readonly Block[]): number {
  let score = 0;
  let back = 0;
  for (const item of newestFirst(context)) {
    for (const block of item.blocks.filter(isComparable).reverse()) {
      if (++back > COMPARED_BLOCKS) return score;
      if (preceding[preceding.length - back]?.seen === block.seen) score += back === 1 ? 2 : 1;
    }
  }
  return score && back === preceding.length ? score + 0.5 : score;
}

/** Finds the exchange whose output a stateless request replays. */
export class ContentIndex {
  readonly #pool: Pool;
  readonly #byMark = new Map<string | number, Candidate[]>();
  readonly #byPrompt = new Map<number, Candidate[]>();

  constructor(pool: Pool) {
    this.#pool = pool;
  }

  add(exchange: Exchange, index: number, context: History): void {
    if (exchange.outcome === 'rejected') return;
    const written = blocksOf(outputOf(exchange), isProviderWritten);
    const candidate = { index, context, answer: exchange.outcome === 'final' ? joinedText(written).trim() : null };
    for (const mark of this.#marksOf(written).keys()) getOrAdd(this.#byMark, mark, () => []).push(candidate);
    const prompt = context.before ? [] : blocksOf(context.items, isComparable);
    if (prompt.length) getOrAdd(this.#byPrompt, hashOf(prompt), () => []).push(candidate);
  }

  find(sent: readonly Item[]): ContentMatch | null {
    const blocks = blocksOf(sent, isDialogue);
    let end = blocks.length;
    for (let turn = 0; turn <= MOST_SKIPPED_TURNS; turn++) {
      const last = blocks.findLastIndex((block, index) => index < end && isProviderWritten(block));
      const start = blocks.findLastIndex((block, index) => index < last && !isProviderWritten(block)) + 1;
      const run = blocks.slice(start, last + 1);
      const preceding = blocks.slice(0, start).filter(isComparable);
      // A result whose call was pruned still names the exchange that made the call.
      const called = new Set(run.map((block) => block.callId));
      const strays = blocks
        .slice(last + 1, end)
        .filter((block) => block.kind === 'result' && !called.has(block.callId));
      const owner = this.#ownerOf(run, preceding) ?? this.#ownerOf(strays, preceding);
      if (owner) return { parent: owner.index, via: 'content', skipsTurns: turn > 0 };
      if (last < 0) return null;
      const extended = this.#extendedBy(run, preceding);
      if (extended)
        return { parent: extended.index, via: extended.answer ? 'content' : 'extension', skipsTurns: turn > 0 };
      end = start;
    }
    return null;
  }

  /** What could identify these blocks, each with whether it is telling on its own. */
  #marksOf(blocks: readonly Block[]): Map<string | number, boolean> {
    const marks = new Map<string | number, boolean>();
    const addText = (text: string): void => {
      const trimmed = text.trim();
      if (trimmed) marks.set(this.#pool.numberOf(trimmed), trimmed.length >= TELLING_TEXT);
    };
    for (const block of blocks) {
      for (const id of [block.id, block.callId]) if (id) marks.set(id, id.length >= TELLING_ID);
      if (block.opaque && block.kind !== 'result') marks.set(this.#pool.numberOf(block.opaque), true);
      if (block.kind === 'text' || block.kind === 'compaction') addText(block.text);
    }
    if (blocks.length > 1) addText(joinedText(blocks));
    return marks;
  }

  #ownerOf(run: readonly Block[], preceding: readonly Block[]): Candidate | undefined {
    const samePrompt = this.#byPrompt.get(hashOf(preceding))?.slice(-MOST_CANDIDATES) ?? [];
    const scores = new Map<Candidate, number>();
    let sole: Candidate | undefined;
    for (const [mark, telling] of this.#marksOf(run)) {
      const owners = this.#byMark.get(mark) ?? [];
      const isSure = telling && (owners.length === 1 || typeof mark === 'string');
      // Two outputs can stand side by side in one run; the later one is the parent.
      if (telling && owners.length === 1 && typeof mark === 'string') sole = owners[0];
      const answer = owners.length > MOST_CANDIDATES ? joinedText(run).trim() : null;
      const weighed = [
        ...samePrompt.filter((other) => answer && other.answer === answer),
        ...owners.slice(-MOST_CANDIDATES),
      ];
      for (const owner of new Set(weighed)) {
        const score = agreement(owner.context, preceding) + (samePrompt.includes(owner) ? 1 : 0);
        if (score || isSure) scores.set(owner, (scores.get(owner) ?? 0) + score + 1);
      }
    }
    const [best] = [...scores].sort(([a, aScore], [b, bScore]) => bScore - aScore || b.index - a.index)[0] ?? [];
    return sole && best ? (this.#follows(best, sole) ? best : sole) : best;
  }

  /** Whether a candidate had seen the other's answer. */
  #follows(candidate: Candidate, other: Candidate): boolean {
    return candidate.index > other.index && candidate.context.size > other.context.size;
  }

  /** An exchange with just this prompt, whose answer was not captured, or was replayed with more added or cut short. */
  #extendedBy(run: readonly Block[], preceding: readonly Block[]): Candidate | undefined {
    const text = joinedText(run).trim();
    const samePrompt = this.#byPrompt.get(hashOf(preceding))?.slice(-MOST_CANDIDATES) ?? [];
    const overlaps = (answer: string): boolean =>
      !!answer && !!text && (text.includes(answer) || answer.startsWith(text));
    return samePrompt.findLast(
      ({ answer, context }) => (answer === null || overlaps(answer)) && agreement(context, preceding) > 0,
    );
  }
}
