import { lazy, type ReactNode, Suspense } from 'react';
import { useLive } from './state.ts';

const FeedStatus = lazy(async () => ({ default: (await import('./feed-status.tsx')).FeedStatus }));

export function LiveStatus(): ReactNode {
  const hasFeed = useLive((live) => live.reopen !== null);
  return <Suspense>{hasFeed && <FeedStatus />}</Suspense>;
}
