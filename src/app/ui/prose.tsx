import type { ReactNode } from 'react';

const IDENTIFIER = /(\b[a-z]+(?:_[a-z0-9]+)+\b)/;

/** Plain text, with names such as previous_response_id set as code. Nothing else is interpreted. */
export function Prose({ text }: { text: string }): ReactNode {
  let offset = 0;
  return text.split(IDENTIFIER).map((piece, position) => {
    offset += piece.length;
    return position % 2 ? <code key={offset}>{piece}</code> : piece;
  });
}
