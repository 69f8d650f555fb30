import type { ReactNode } from 'react';
import type { CaptureId } from '../engine/held.ts';

export function FixTab(_props: { captureId: CaptureId; exchangeKey: string }): ReactNode {
  return null;
}
