import type { ReactNode } from 'react';
import type { OpenFailure } from '../open/opening.ts';
import type { Mapping } from '../open/queries.ts';

export function MappingStep(_props: {
  failure: OpenFailure;
  retry: (mapping: Mapping) => void;
  onClose: () => void;
}): ReactNode {
  return null;
}
