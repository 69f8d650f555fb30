import type { ReactNode } from 'react';
import type { CaptureId } from '../engine/held.ts';

export function ChecklistPanel(_props: { captureId: CaptureId }): ReactNode {
  return null;
}
