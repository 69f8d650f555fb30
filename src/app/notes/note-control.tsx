import type { ReactNode } from 'react';
import type { CaptureId } from '../engine/held.ts';

export function NoteControl(_props: {
  captureId: CaptureId;
  on: 'exchange' | 'finding';
  subjectKey: string;
}): ReactNode {
  return null;
}
