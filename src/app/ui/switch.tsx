import { Switch as Radix } from 'radix-ui';
import { type ReactNode, useId } from 'react';

interface SwitchProps {
  checked: boolean;
  onChange: (checked: boolean) => void;
  disabled?: boolean;
  /** Its label. */
  children: ReactNode;
}

export function Switch({ checked, onChange, disabled, children }: SwitchProps): ReactNode {
  const id = useId();
  return (
    <div className="row">
      <Radix.Root id={id} className="switch" checked={checked} onCheckedChange={onChange} disabled={disabled}>
        <Radix.Thumb />
      </Radix.Root>
      <label htmlFor={id}>{children}</label>
    </div>
  );
}
