import type { ReactNode } from 'react';
import type { CaptureId } from '../engine/held.ts';

export function NoteMark(_props: { captureId: CaptureId; exchangeKey: string }): ReactNode {
  return null;
}
