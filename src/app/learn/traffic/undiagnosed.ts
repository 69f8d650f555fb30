import type { Analysis } from '../../../analysis/types.ts';

/** What the wire shows, with none of the engine's verdicts, so that no icon, colour or edge gives a drill away. */
export function undiagnosed(analysis: Analysis): Analysis {
  const { chain, outlooks } = analysis;
  const links = chain.links.map((link) => ({
    ...link,
    repeats: [],
    strategy: link.strategy === 'mixed' ? (chain.threads[link.thread]?.strategy ?? 'none') : link.strategy,
  }));
  return {
    ...analysis,
    chain: { ...chain, links },
    outlooks: outlooks.map((outlook) => ({ ...outlook, break: null, repeatedTokens: 0 })),
    findings: [],
    groups: [],
  };
}
