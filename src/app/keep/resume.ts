// Which kept capture this tab shows. Another tab starts empty.
const KEY = 'turnlens.kept.v1';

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

/** After a reload, opens the kept capture that was on screen. Resolves to whether there was one. */
export async function resumeKept(): Promise<boolean> {
  const id = tabStorage()?.getItem(KEY);
  if (!id) return false;
  rememberShown(null);
  const { openKept } = await import('./keeping.ts');
  // It may have been deleted since. The empty page then lists what there is.
  return openKept(id).catch(() => false);
}
