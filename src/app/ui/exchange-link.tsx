import type { ReactNode } from 'react';
import type { Reference } from '../engine/reference.ts';
import { selectExchange } from '../state/address.ts';

export function ExchangeLink({
  to,
  onSelect = selectExchange,
}: {
  to: Reference;
  onSelect?: (key: string) => void;
}): ReactNode {
  return (
    <button type="button" className="link numeric" onClick={() => onSelect(to.key)}>
      #{to.number}
    </button>
  );
}
