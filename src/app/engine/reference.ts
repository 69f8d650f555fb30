import type { Analysis } from '../../analysis/types.ts';
import { at } from '../../model/lists.ts';

/** An exchange as the page needs it for a link: the key to select, and the number to show. */
export interface Reference {
  readonly key: string;
  readonly number: number;
}

export const referenceTo = ({ capture }: Analysis, index: number): Reference => ({
  key: at(capture.exchanges, index).key,
  number: index,
});
