import type { Analysis } from '../../analysis/types.ts';
import type { FixChoices } from './choices.ts';

/** The capture as its plan would have sent it. Each exchange keeps its key. */
export async function correctedAnalysis(analysis: Analysis, _choices: FixChoices): Promise<Analysis> {
  return analysis;
}
