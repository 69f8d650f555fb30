import { changeView } from '../state/address.ts';
import { useView } from '../state/view.ts';
import type { FilterName } from './names.ts';

/** Null takes the filter off. */
export function setFilter(name: FilterName, value: string | null, options?: { replace?: boolean }): void {
  const { [name]: _, ...others } = useView.getState().filters;
  changeView({ filters: value ? { ...others, [name]: value } : others }, options);
}

export const clearFilters = (): void => changeView({ filters: {}, search: '' });

export const SEARCH_ID = 'search';

export function focusSearch(): void {
  const input = document.getElementById(SEARCH_ID);
  if (!(input instanceof HTMLInputElement)) return;
  input.focus();
  input.select();
}
