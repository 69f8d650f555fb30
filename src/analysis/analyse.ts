import { billOf } from '../cache/bill.ts';
import { BlockTokens } from '../cache/block-tokens.ts';
import { outlooksOf } from '../cache/outlook.ts';
import { loadPriceList, type PriceList } from '../cache/prices.ts';
import { loadTokenizer, type Tokenizer } from '../cache/tokens.ts';
import { linkExchanges } from '../chain/link.ts';
import type { Capture } from '../model/capture.ts';
import { at } from '../model/lists.ts';
import { runToEnd, type Steps } from '../model/steps.ts';
import { runRules } from '../rules/run.ts';
import { groupFindings } from './groups.ts';
import { type Pacing, pacer } from './pacer.ts';
import type { Analysis, AnalysisOptions } from './types.ts';

const NO_PRICES: PriceList = () => null;

/** Parents, repeats, the cache and the rules each visit every exchange. */
const PASSES = 4;
const STEPS_PER_PACE = 64;

type Options = AnalysisOptions & { priceList?: PriceList };

function* analysing(tokenizer: Tokenizer, capture: Capture, options: Options): Steps<Analysis> {
  const chain = yield* linkExchanges(capture);
  const tokens = new BlockTokens(tokenizer);
  const outlooks = yield* outlooksOf(capture, chain, tokens);
  const turns = capture.exchanges.map((exchange, index) => ({
    index,
    exchange,
    link: at(chain.links, index),
    outlook: at(outlooks, index),
  }));
  const bills = turns.map(({ exchange, outlook }) =>
    billOf(exchange, outlook, options.priceList ?? NO_PRICES, options.prices),
  );
  const findings = yield* runRules({ turns, tokensOf: tokens.ofItem }, bills);
  return { capture, chain, outlooks, bills, findings, groups: groupFindings(findings), tokensOf: tokens.of };
}

/** For a caller that cannot wait. Without a price list, every cost is unknown. */
export const analyseWith = (tokenizer: Tokenizer, capture: Capture, options: Options = {}): Analysis =>
  runToEnd(analysing(tokenizer, capture, options));

export async function analyse(capture: Capture, options: AnalysisOptions & Pacing = {}): Promise<Analysis> {
  const [tokenizer, priceList] = await Promise.all([loadTokenizer(), loadPriceList()]);
  const steps = analysing(tokenizer, capture, { ...options, priceList });
  const pace = pacer(PASSES * capture.exchanges.length, options);
  for (let done = 0; ; done++) {
    if (done % STEPS_PER_PACE === 0) await pace(done);
    const step = steps.next();
    if (step.done) return step.value;
  }
}
