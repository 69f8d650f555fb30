import { type ReactNode, useEffect, useRef } from 'react';
import { Marked } from './marked.tsx';

interface SlideProps {
  title: string;
  lead: string;
  /** Stands at the right of the title. */
  aside?: ReactNode;
  children: ReactNode;
}

export function Slide({ title, lead, aside, children }: SlideProps): ReactNode {
  const heading = useRef<HTMLHeadingElement>(null);
  // The control that led here may have left with the last step.
  useEffect(() => {
    if (document.activeElement === document.body) heading.current?.focus({ preventScroll: true });
  }, []);

  return (
    <article className="slide">
      <header>
        <div className="row">
          <h1 ref={heading} tabIndex={-1}>
            <Marked text={title} />
          </h1>
          <div className="slide-aside row push">{aside}</div>
        </div>
        <p aria-live="polite">
          <Marked text={lead} />
        </p>
      </header>
      {children}
    </article>
  );
}
