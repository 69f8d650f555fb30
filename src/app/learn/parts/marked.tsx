import type { ReactNode } from 'react';

/** A lesson's own text, in which `backticks` mark code. */
export function Marked({ text }: { text: string }): ReactNode {
  return Array.from(text.matchAll(/`([^`]+)`|[^`]+/g), ({ 0: plain, 1: code, index }) =>
    code ? <code key={index}>{code}</code> : plain,
  );
}
