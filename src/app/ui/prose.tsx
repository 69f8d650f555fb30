import { Fragment, type ReactNode } from 'react';

/** Plain text in which `backticks` mark code. Nothing else is interpreted. */
export function Prose({ text }: { text: string }): ReactNode {
  return Array.from(text.matchAll(/`([^`]+)`|[^`]+|`/g), (match) =>
    match[1] ? <code key={match.index}>{match[1]}</code> : <Fragment key={match.index}>{match[0]}</Fragment>,
  );
}
