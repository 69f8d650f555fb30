import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { Button } from './button.tsx';

interface DialogProps {
  title: string;
  description: ReactNode;
  onClose: () => void;
  width?: number;
  footer?: ReactNode;
  children?: ReactNode;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, description, onClose, width = 560, footer, children }: DialogProps): ReactNode {
  const [opener] = useState(document.activeElement);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="scrim">
          <Radix.Content
            className="dialog"
            style={{ width }}
            onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
          >
            <div className="dialog-head">
              <Radix.Title>{title}</Radix.Title>
              <Radix.Description className="muted">{description}</Radix.Description>
            </div>
            <div className="dialog-body stack">{children}</div>
            {footer && <div className="dialog-foot row">{footer}</div>}
            <Button className="dialog-close" variant="ghost" icon={X} aria-label="Close" data-icon onClick={onClose} />
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}
