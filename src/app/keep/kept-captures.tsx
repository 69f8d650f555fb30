import type { ReactNode } from 'react';

export function KeptCaptures(): ReactNode {
  return null;
}
