import { type Exchange, outputOf } from '../model/exchange.ts';
import { type Block, type Item, isProviderWritten, isSystemItem, isUserContent, textOf } from '../model/item.ts';
import { at } from '../model/lists.ts';
import { TELLING_ID, TELLING_TEXT } from './content-match.ts';
import type { Held } from './held.ts';
import type { Copy, Link } from './types.ts';

// A shorter system message that comes again is an update, such as a mode switched back.
const SHORTEST_STACKED_TEXT = 200;

function doublesItsQuestion({ sent }: Link): boolean {
  const [before, last] = [sent.at(-2), sent.at(-1)];
  return !!last?.blocks.length && last.seen === before?.seen && last.blocks.every(isUserContent);
}

function isStacked(item: Item, index: number, firstAt: number): boolean {
  return (index === 0 && firstAt === 0) || textOf(item).length >= SHORTEST_STACKED_TEXT;
}

/** Finds the copies that an input holds of itself, and the system messages that it sends again. */
export function copyFinder(exchanges: readonly Exchange[], links: readonly Link[]): (link: Link, held: Held) => Copy[] {
  const timesProduced = new Map<string, number>();
  for (const [index, exchange] of exchanges.entries()) {
    for (const { seen } of outputOf(exchange).flatMap((item) => item.blocks)) {
      const key = `${at(links, index).thread} ${seen}`;
      timesProduced.set(key, (timesProduced.get(key) ?? 0) + 1);
    }
  }

  /** Whether the `count`th copy of a provider-written block is one more than the model wrote. */
  function surplusKind(link: Link, block: Block, first: Block | undefined, count: number): Copy['kind'] | null {
    const produced = timesProduced.get(`${link.thread} ${block.seen}`) ?? 0;
    if (count <= produced) return null;
    const id = block.callId ?? (block.id === first?.id ? block.id : null);
    if (id) return produced || id.length >= TELLING_ID ? 'same-id' : null;
    return produced || block.text.length >= TELLING_TEXT ? 'run' : null;
  }

  return (link, held) => {
    const { sent, repeats, parent, children } = link;
    const offset = held.items.length;
    const repeated = new Set(repeats.map((repeat) => repeat.index));
    const earlier = new Map<number, { first: number; count: number }>();
    const copies = new Map<number, Copy>();
    const add = (index: number, first: number, kind: Copy['kind']): void => {
      if (!repeated.has(index) && !copies.has(index)) copies.set(index, { index, firstAt: first, kind });
    };

    for (const [index, item] of sent.entries()) {
      const twin = earlier.get(item.seen);
      if (twin) twin.count++;
      else earlier.set(item.seen, { first: index, count: 1 });
      if (isSystemItem(item)) {
        const firstAt = held.placeOf(item) ?? (twin && offset + twin.first);
        if (firstAt !== undefined && isStacked(item, index, firstAt)) add(index, firstAt, 'system');
      }
      if (!twin) continue;
      const position = item.blocks.findLastIndex(isProviderWritten);
      const block = item.blocks[position];
      const original = at(sent, twin.first);
      const kind = block ? surplusKind(link, block, original.blocks[position], twin.count) : null;
      const sameLeadIn = twin.first > 0 && sent[twin.first - 1]?.seen === sent[index - 1]?.seen;
      if (kind === 'same-id' || (kind === 'run' && sameLeadIn)) {
        // The pointer goes to the second ID, so only a run takes its lead-in along.
        if (kind === 'run') add(index - 1, offset + twin.first - 1, kind);
        add(index, offset + twin.first, kind);
      }
      const previous = copies.get(index - 1);
      if (previous && item.blocks[0]?.kind === 'result') add(index, offset + twin.first, previous.kind);
    }

    const kin = parent === null ? children : [parent, ...children];
    if (doublesItsQuestion(link) && kin.some((index) => doublesItsQuestion(at(links, index)))) {
      add(sent.length - 1, offset + sent.length - 2, 'doubled-question');
    }
    return [...copies.values()].sort((a, b) => a.index - b.index);
  };
}
