import { GraduationCap } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RuleName } from '../../model/finding.ts';
import { LESSON_TITLES, lessonFor } from './lesson-index.ts';

export function LessonLink({ rule, cause }: { rule: RuleName; cause: string | null }): ReactNode {
  const { id, address } = lessonFor(rule, cause);
  // A saved capture from a later release can hold a rule that this one does not know.
  if (!id) return null;
  const name = `Lesson: ${LESSON_TITLES[id]}`;
  return (
    <a className="button" data-size="small" href={address} title={name} aria-label={name}>
      <GraduationCap aria-hidden />
      Lesson
    </a>
  );
}
