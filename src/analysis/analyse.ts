import { billOf } from '../cache/bill.ts';
import { BlockTokens } from '../cache/block-tokens.ts';
import { outlooksOf } from '../cache/outlook.ts';
import { loadPriceList, type PriceList } from '../cache/prices.ts';
import { loadTokenizer, type Tokenizer } from '../cache/tokens.ts';
import { linkExchanges } from '../chain/link.ts';
import type { Capture } from '../model/capture.ts';
import { at } from '../model/lists.ts';
import { runRules } from '../rules/run.ts';
import { groupFindings } from './groups.ts';
import type { Analysis, AnalysisOptions } from './types.ts';

const NO_PRICES: PriceList = () => null;

/** For a caller that cannot wait. Without a price list, every cost is unknown. */
export function analyseWith(
  tokenizer: Tokenizer,
  capture: Capture,
  options: AnalysisOptions & { priceList?: PriceList } = {},
): Analysis {
  const chain = linkExchanges(capture);
  const tokens = new BlockTokens(tokenizer);
  const outlooks = outlooksOf(capture, chain, tokens);
  const turns = capture.exchanges.map((exchange, index) => ({
    index,
    exchange,
    link: at(chain.links, index),
    outlook: at(outlooks, index),
  }));
  const bills = turns.map(({ exchange, outlook }) =>
    billOf(exchange, outlook, options.priceList ?? NO_PRICES, options.prices),
  );
  const findings = runRules({ turns, tokensOf: tokens.ofItem }, bills);
  return { capture, chain, outlooks, bills, findings, groups: groupFindings(findings), tokensOf: tokens.of };
}

export async function analyse(capture: Capture, options: AnalysisOptions = {}): Promise<Analysis> {
  const [tokenizer, priceList] = await Promise.all([loadTokenizer(), loadPriceList()]);
  return analyseWith(tokenizer, capture, { ...options, priceList });
}
