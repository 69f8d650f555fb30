import { CircleCheck, Info, type LucideIcon, OctagonX, TriangleAlert } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import type { Severity } from '../../model/finding.ts';

export type Tone = Severity | 'ok' | 'accent';

const ICONS: Record<Tone, LucideIcon> = {
  error: OctagonX,
  warning: TriangleAlert,
  info: Info,
  ok: CircleCheck,
  accent: Info,
};

/** Each severity has its own shape, so that colour is never the only sign. */
export function ToneIcon({ tone, label }: { tone: Tone; label?: string }): ReactNode {
  const Icon = ICONS[tone];
  return <Icon className="toned" data-tone={tone} {...(label ? { role: 'img', 'aria-label': label } : {})} />;
}

export function Badge({ tone = 'info', ...rest }: ComponentProps<'span'> & { tone?: Tone }): ReactNode {
  return <span className="badge" data-tone={tone} {...rest} />;
}
