import type { ReactNode } from 'react';

export function LearnPage(): ReactNode {
  return null;
}
