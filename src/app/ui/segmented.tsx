import { RadioGroup } from 'radix-ui';
import type { FocusEvent, ReactNode } from 'react';

interface SegmentedProps<T extends string> {
  label: string;
  value: T;
  options: ReadonlyArray<{ value: T; label: ReactNode; disabled?: boolean; hint?: string }>;
  onChange: (value: T) => void;
}

/** Radix chooses only while the arrow key is still down, which loses the brief presses of assistive tools. */
const comesFromSibling = ({ currentTarget, relatedTarget }: FocusEvent): boolean =>
  relatedTarget?.parentElement === currentTarget.parentElement;

/** A radio group drawn as one bar. */
export function Segmented<T extends string>({ label, value, options, onChange }: SegmentedProps<T>): ReactNode {
  return (
    <RadioGroup.Root
      className="segmented"
      aria-label={label}
      value={value}
      onValueChange={(next) => onChange(next as T)}
    >
      {options.map((option) => (
        <RadioGroup.Item
          key={option.value}
          value={option.value}
          disabled={option.disabled}
          title={option.hint}
          onFocus={(event) => comesFromSibling(event) && onChange(option.value)}
        >
          {option.label}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}
