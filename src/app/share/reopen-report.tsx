import { FileText } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../ui/button.tsx';
import { embeddedText, openEmbedded } from './embedded.ts';

/** In a report, the way back to its capture from a lesson's traffic or the empty page. */
export function ReopenReport(): ReactNode {
  if (!embeddedText()) return null;
  return (
    <Button variant="primary" icon={FileText} onClick={openEmbedded}>
      Open this report’s capture again
    </Button>
  );
}
