import type { Analysis } from '../../analysis/types.ts';
import type { Filters } from '../state/view.ts';

/** Which exchanges the graph shows, by index. Null shows all. */
export function predicateOf(
  _analysis: Analysis,
  _filters: Filters,
  _search: string,
): ((index: number) => boolean) | null {
  return null;
}
