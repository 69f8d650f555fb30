import type { ReactNode } from 'react';

export interface Figure {
  readonly name: string;
  readonly value: string;
}

export function Figures({ figures }: { figures: readonly Figure[] }): ReactNode {
  return (
    <dl className="learn-figures numeric">
      {figures.map(({ name, value }) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
