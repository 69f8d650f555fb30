// Which kept capture this tab shows. Every report on file:// shares one storage, so the key names the page.
const KEY = `turnlens.kept.v1 ${location.pathname}`;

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
