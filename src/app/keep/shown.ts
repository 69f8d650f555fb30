// Which kept capture this tab shows.
import { feedAddress } from '../live/start.ts';

// It must not open in place of another report, or of the files that a later run of the command names.
const KEY = `turnlens.kept.v1 ${location.pathname} ${feedAddress() ?? ''}`;

function tabStorage(): Storage | null {
  try {
    return window.sessionStorage;
  } catch {
    // A browser that blocks site data throws here, and can keep nothing either.
    return null;
  }
}

export function rememberShown(id: string | null): void {
  if (id === null) tabStorage()?.removeItem(KEY);
  else tabStorage()?.setItem(KEY, id);
}

export const lastShown = (): string | null => tabStorage()?.getItem(KEY) ?? null;
