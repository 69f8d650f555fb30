import { CLOSING_GRACE_MS } from '../chain/conversations.ts';
import { type Exchange, outputOf } from '../model/exchange.ts';
import { type Block, isProviderWritten } from '../model/item.ts';
import { bodyKey, isStateful } from './answers.ts';
import type { Turn } from './rule.ts';

/** How an exchange stands to the earlier ones that continue the same parent. */
export interface Kinship {
  readonly first: Turn;
  /** One with the same body or the same operation ID. */
  readonly sameRequest: Turn | undefined;
  /** One whose output this exchange answers or contains. */
  readonly answered: Turn | undefined;
  /** One that was still running when this exchange started. */
  readonly overlapping: Turn | undefined;
}

const markOf = (block: Block): string | number => block.callId ?? block.seen;

/** Two users may well open with the same words. */
function requestKeys(exchange: Exchange): string[] {
  const { user, session, operation } = exchange.ids;
  const body = exchange.fidelity === 'wire' ? `${user} ${session} ${bodyKey(exchange)}` : null;
  return [body, operation].filter((key) => key !== null);
}

class Brood {
  readonly #first: Turn;
  readonly #byRequest = new Map<string, Turn>();
  readonly #byOutput = new Map<string | number, Turn>();
  #lastToEnd: Turn;

  constructor(first: Turn) {
    this.#first = first;
    this.#lastToEnd = first;
  }

  meet({ exchange, link }: Turn): Kinship {
    const repeated = new Set(link.repeats.map((repeat) => repeat.index));
    const fresh = isStateful(exchange) ? link.sent.filter((_, index) => !repeated.has(index)) : [];
    const overlaps = this.#endOfLast() > (exchange.startedAt ?? Number.POSITIVE_INFINITY) + CLOSING_GRACE_MS;
    return {
      first: this.#first,
      sameRequest: requestKeys(exchange)
        .map((key) => this.#byRequest.get(key))
        .find(Boolean),
      answered: fresh
        .flatMap((item) => item.blocks)
        .map((block) => this.#byOutput.get(markOf(block)))
        .find(Boolean),
      overlapping: overlaps ? this.#lastToEnd : undefined,
    };
  }

  admit(turn: Turn): void {
    const { exchange } = turn;
    for (const key of requestKeys(exchange)) this.#byRequest.set(key, turn);
    for (const block of outputOf(exchange).flatMap((item) => item.blocks)) {
      if (isProviderWritten(block)) this.#byOutput.set(markOf(block), turn);
    }
    if (exchange.endedAt !== null && exchange.endedAt > this.#endOfLast()) this.#lastToEnd = turn;
  }

  #endOfLast(): number {
    return this.#lastToEnd.exchange.endedAt ?? Number.NEGATIVE_INFINITY;
  }
}

/** First turns have no parent, so they count as one brood, in which only a retry means anything. */
export const isFirstTurn = ({ link }: Turn): boolean => link.parent === null && link.outsideParentId === null;

/** For each exchange that has earlier siblings. A rejected request made no response, and is nobody's sibling. */
export function kinshipsOf(turns: readonly Turn[]): Map<number, Kinship> {
  const kinships = new Map<number, Kinship>();
  const broods = new Map<string | number | null, Turn[]>();
  const responseIds = new Set<string>();
  for (const turn of turns) {
    const { link, exchange } = turn;
    const responseId = exchange.response?.id;
    // One call seen at two hops, such as the client and the gateway, is no fork.
    const isSecondSighting = !!responseId && responseIds.has(responseId);
    if (responseId) responseIds.add(responseId);
    if (link.skipsTurns || isSecondSighting || !exchange.request) continue;
    const key = link.parent ?? link.outsideParentId;
    const brood = broods.get(key);
    if (brood) brood.push(turn);
    else if (exchange.outcome !== 'rejected') broods.set(key, [turn]);
  }
  for (const [first, ...others] of broods.values()) {
    if (!first || !others.length) continue;
    const brood = new Brood(first);
    brood.admit(first);
    for (const turn of others) {
      kinships.set(turn.index, brood.meet(turn));
      if (turn.exchange.outcome !== 'rejected') brood.admit(turn);
    }
  }
  return kinships;
}
