import type { ReactNode } from 'react';
import type { RuleName } from '../../model/finding.ts';

export function LessonLink(_props: { rule: RuleName; cause: string | null }): ReactNode {
  return null;
}
