import { choicesIn, fragmentOf, isLearnFragment } from './fragment.ts';
import { useView, type View } from './view.ts';

/** Changes the view and the address together. `replace` is for changes that Back should not retrace. */
export function changeView(change: Partial<View>, { replace = false }: { replace?: boolean } = {}): void {
  useView.setState(change);
  const view = useView.getState();
  const fragment = fragmentOf(view);
  if (view.route !== 'inspect' || fragment === (location.hash || '#/')) return;
  if (replace && !isLearnFragment(location.hash)) history.replaceState(null, '', fragment);
  else history.pushState(null, '', fragment);
}

export function selectExchange(key: string, options?: { replace?: boolean }): void {
  changeView({ selected: key, soughtItem: null }, options);
}

export function followAddress(): void {
  const read = (): void =>
    useView.setState(
      isLearnFragment(location.hash) ? { route: 'learn' } : { ...choicesIn(location.hash), route: 'inspect' },
    );
  read();
  window.addEventListener('hashchange', read);
}
