import { costOfCopies, costOfUnread, inputOf } from '../cache/bill.ts';
import type { Bill } from '../cache/types.ts';
import { visitWithHeld } from '../chain/held.ts';
import type { Finding } from '../model/finding.ts';
import { at } from '../model/lists.ts';
import type { Steps } from '../model/steps.ts';
import type { Evidence } from './rule.ts';
import { RULES } from './table.ts';

/** Every finding, in capture order. An exchange's findings never claim more tokens than it was billed. */
export function* runRules(evidence: Evidence, bills: readonly Bill[]): Steps<Finding[]> {
  const { turns } = evidence;
  const checks = RULES.map((rule) => ({ rule: rule.name, check: rule.checker(evidence) }));
  const findings: Finding[] = [];
  yield* visitWithHeld(
    turns.map((turn) => turn.link),
    (index, held) => {
      const { exchange, link, outlook } = at(turns, index);
      const scene = {
        index,
        exchange,
        link,
        outlook,
        held,
        parent: link.parent === null ? undefined : turns[link.parent],
      };
      const bill = at(bills, index);
      let unclaimed = inputOf(bill.tokens);
      for (const { rule, check } of checks) {
        const observed = check(scene);
        if (!observed) continue;
        for (const observation of [observed].flat()) {
          const { cause, severity, pointer = null, values = {}, related = [], extraTokens, unreadTokens } = observation;
          const wastedTokens = Math.max(0, Math.min(unclaimed, Math.round(extraTokens ?? unreadTokens ?? 0)));
          unclaimed -= wastedTokens;
          const wastedDollars =
            extraTokens === undefined
              ? costOfUnread(bill, wastedTokens)
              : costOfCopies(bill, wastedTokens, observation.newestTokens ?? 0);
          findings.push({
            rule,
            cause,
            severity,
            exchange: index,
            pointer,
            values,
            wastedTokens,
            wastedDollars,
            related,
          });
        }
      }
    },
  );
  return findings.sort((a, b) => a.exchange - b.exchange);
}
