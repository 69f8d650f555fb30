import { FEED_META } from '../../model/feed.ts';

/** Only the command's own server names a feed. Served any other way, the page asks for nothing. */
export async function startLive(): Promise<void> {
  const address = document.querySelector<HTMLMetaElement>(`meta[name="${FEED_META}"]`)?.content;
  if (address) (await import('./connection.ts')).connect(address);
}
