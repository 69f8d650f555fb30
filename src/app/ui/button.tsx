import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { Tooltip } from './tooltip.tsx';

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'primary' | 'plain' | 'ghost';
  size?: 'small' | 'medium';
  icon?: LucideIcon;
}

export function Button({ variant, size, icon: Icon, className = '', children, ...rest }: ButtonProps): ReactNode {
  return (
    <button type="button" className={`button ${className}`} data-variant={variant} data-size={size} {...rest}>
      {Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { label: string; icon: LucideIcon }): ReactNode {
  return (
    <Tooltip text={label}>
      <Button variant="ghost" aria-label={label} data-icon {...rest} />
    </Tooltip>
  );
}
