import type { ReactNode } from 'react';

export function Drills(): ReactNode {
  return null;
}
