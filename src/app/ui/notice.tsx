import type { UseQueryResult } from '@tanstack/react-query';
import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Tone, ToneIcon } from './badge.tsx';

export function Notice({
  tone = 'info',
  role,
  children,
}: {
  tone?: Tone;
  role?: 'alert';
  children: ReactNode;
}): ReactNode {
  return (
    <div className="notice" data-tone={tone} role={role}>
      <ToneIcon tone={tone} />
      <div>{children}</div>
    </div>
  );
}

/** Fills a pane that has nothing to show, and says why. */
export function Placeholder({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="placeholder">
      <strong>{title}</strong>
      <div>{children}</div>
    </div>
  );
}

export function Loading(): ReactNode {
  return (
    <div className="placeholder appears-late">
      <LoaderCircle className="spinner" role="img" aria-label="Loading" />
    </div>
  );
}

/** Shows a query's answer, or that it is on its way, or why there is none. */
export function Answered<T>({
  query,
  children,
}: {
  query: UseQueryResult<T>;
  children: (data: T) => ReactNode;
}): ReactNode {
  if (query.error) return <Placeholder title="This could not be shown">{query.error.message}</Placeholder>;
  return query.data === undefined ? <Loading /> : children(query.data);
}
