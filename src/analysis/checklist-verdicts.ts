// Apart from the checks, so that the page can name a verdict without loading the rules.
export type Verdict = 'passed' | 'failed' | 'unknown';

export const VERDICT_NAMES: Record<Verdict, string> = { passed: 'Passed', failed: 'Failed', unknown: 'Cannot tell' };
