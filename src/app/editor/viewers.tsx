// Both fill the flex column that they stand in. Monaco loads when one is first shown.
import { lazy, type ReactNode } from 'react';
import { Boundary } from '../ui/boundary.tsx';
import type { DiffViewerProps, ViewerProps } from './editors.tsx';

const LazyViewer = lazy(async () => ({ default: (await import('./editors.tsx')).MonacoViewer }));
const LazyDiffViewer = lazy(async () => ({ default: (await import('./editors.tsx')).MonacoDiffViewer }));

export function Viewer(props: ViewerProps): ReactNode {
  return (
    <Boundary>
      <LazyViewer {...props} />
    </Boundary>
  );
}

export function DiffViewer(props: DiffViewerProps): ReactNode {
  return (
    <Boundary>
      <LazyDiffViewer {...props} />
    </Boundary>
  );
}
