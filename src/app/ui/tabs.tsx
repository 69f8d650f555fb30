import { Tabs as Radix } from 'radix-ui';
import type { PointerEvent, ReactNode } from 'react';
import { Boundary } from './boundary.tsx';

interface TabsProps<T extends string> {
  label: string;
  value: T;
  onChange: (value: T) => void;
  tabs: ReadonlyArray<{ value: T; label: string; content: ReactNode }>;
  /** What shares the bar with the tabs, and what stands between the bar and the content. */
  before?: ReactNode;
  after?: ReactNode;
  below?: ReactNode;
}

// Radix moves the focus by script, which the browser would take for the keyboard and draw a ring around.
const focusQuietly = (event: PointerEvent<HTMLElement>): void => event.currentTarget.focus({ focusVisible: false });

export function Tabs<T extends string>({
  label,
  value,
  onChange,
  tabs,
  before,
  after,
  below,
}: TabsProps<T>): ReactNode {
  return (
    <Radix.Root className="fill" value={value} onValueChange={(next) => onChange(next as T)}>
      <div className="toolbar">
        {before}
        <Radix.List className="tabs" aria-label={label}>
          {tabs.map((tab) => (
            <Radix.Trigger key={tab.value} value={tab.value} onPointerDown={focusQuietly}>
              {tab.label}
            </Radix.Trigger>
          ))}
        </Radix.List>
        {after}
      </div>
      {below}
      {tabs.map((tab) => (
        <Radix.Content key={tab.value} value={tab.value} className="fill" tabIndex={-1}>
          <Boundary>{tab.content}</Boundary>
        </Radix.Content>
      ))}
    </Radix.Root>
  );
}
