import { FEED_META } from '../../model/feed.ts';

/** Only the command's own server names a feed. Served any other way, the page asks for nothing. */
export const feedAddress = (): string | undefined =>
  document.querySelector<HTMLMetaElement>(`meta[name="${FEED_META}"]`)?.content;

/** With `opens` off, what is on screen stays, and the header offers the recording. */
export async function startLive({ opens }: { opens: boolean }): Promise<void> {
  const address = feedAddress();
  if (address) (await import('./connection.ts')).connect(address, opens);
}
