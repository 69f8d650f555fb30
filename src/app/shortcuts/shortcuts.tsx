import type { ReactNode } from 'react';
import type { CaptureId } from '../engine/held.ts';

export function Shortcuts(_props: { captureId: CaptureId }): ReactNode {
  return null;
}
