import { useMutation } from '@tanstack/react-query';
import { Check, Copy, X } from 'lucide-react';
import { type ComponentProps, type ReactNode, useEffect } from 'react';
import { Button } from './button.tsx';

const CONFIRMATION_MS = 1500;

interface CopyButtonProps extends Omit<ComponentProps<typeof Button>, 'onClick' | 'icon'> {
  /** Called on the click, so that a large text is built only when it is wanted. */
  text: () => string | Promise<string>;
}

export function CopyButton({ text, ...rest }: CopyButtonProps): ReactNode {
  const { mutate, reset, isSuccess, error } = useMutation({
    mutationFn: async () => navigator.clipboard.writeText(await text()),
  });
  useEffect(() => {
    if (!isSuccess) return;
    const timer = setTimeout(reset, CONFIRMATION_MS);
    return () => clearTimeout(timer);
  }, [isSuccess, reset]);

  return (
    <>
      <Button icon={isSuccess ? Check : error ? X : Copy} onClick={() => mutate()} {...rest} />
      <span aria-live="polite" className={error ? 'toned' : 'visually-hidden'} data-tone="error" title={error?.message}>
        {isSuccess ? 'Copied' : error && 'Not copied'}
      </span>
    </>
  );
}
