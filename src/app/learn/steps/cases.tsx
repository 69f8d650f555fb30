import './cases.css';
import type { ReactNode } from 'react';
import { at } from '../../../model/lists.ts';
import { useEngine } from '../../engine/use-engine.ts';
import { Answered } from '../../ui/notice.tsx';
import { Prose } from '../../ui/prose.tsx';
import { addressOf, useSetting } from '../address.ts';
import type { LessonId } from '../lesson-index.ts';
import { brokenAndMended } from '../lessons/lesson.ts';
import { LESSONS } from '../lessons/table.ts';
import { Slide } from '../parts/slide.tsx';
import { VariantStage } from '../parts/variant-stage.tsx';
import type { FindingKind } from '../queries.ts';

function Unstaged({ kind }: { kind: FindingKind }): ReactNode {
  return (
    <div className="learn-card learn-unstaged">
      <h2>Why it matters</h2>
      <p>
        <Prose text={kind.why} />
      </p>
      <h2>What to do</h2>
      <p>
        <Prose text={kind.fix} />
      </p>
      <small>The simulator cannot produce this case, so there is no traffic to show.</small>
    </div>
  );
}

/** Each finding that a lesson explains. The inspector's links lead here. */
export function Cases({ id }: { id: LessonId }): ReactNode {
  const { cases, variants } = LESSONS[id];
  const { traffic } = variants[0];
  // The step before has just shown the lesson's own case, so that one comes last.
  const isRevealed = (key: string): number => Number('fault' in traffic && traffic.fault === key);
  const keys = Object.keys(cases).sort((a, b) => isRevealed(a) - isRevealed(b));
  const shown = useSetting('finding', keys, at(keys, 0));
  return (
    <Answered query={useEngine('findingKinds', [])}>
      {(kinds) => {
        const kind = kinds[shown];
        return (
          kind && (
            <Slide title={kind.title} lead={cases[shown] ?? ''}>
              <div className="learn-split" data-cases>
                <nav className="learn-list" aria-label="Cases">
                  {keys.map((key) => (
                    <a
                      key={key}
                      className="learn-tab"
                      href={addressOf(id, 'cases', { finding: key })}
                      aria-current={key === shown}
                    >
                      {kinds[key]?.title}
                    </a>
                  ))}
                </nav>
                {kind.fault ? (
                  <VariantStage
                    name={kind.title}
                    variants={brokenAndMended(kind.fault, 'With it', 'Without')}
                    focus={shown}
                  />
                ) : (
                  <Unstaged kind={kind} />
                )}
              </div>
            </Slide>
          )
        );
      }}
    </Answered>
  );
}
