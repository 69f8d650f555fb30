import type { ReactNode } from 'react';

export function LiveStatus(): ReactNode {
  return null;
}
