import type { ComponentProps, ReactNode } from 'react';
import { at } from '../../../model/lists.ts';
import { Segmented } from '../../ui/segmented.tsx';
import { changeSettings, useSetting } from '../address.ts';
import type { Variant } from '../lessons/lesson.ts';
import { Stage } from './stage.tsx';

type VariantStageProps = Omit<ComponentProps<typeof Stage>, 'traffic' | 'controls'> & { variants: readonly Variant[] };

/** A stage that switches between kinds of traffic, and keeps the choice in the address. */
export function VariantStage({ variants, name, ...rest }: VariantStageProps): ReactNode {
  const shown = useSetting('show', [...variants.keys()], 0);
  const { label, traffic } = at(variants, shown);
  const controls = (
    <Segmented
      label="Client"
      value={`${shown}`}
      options={variants.map((variant, index) => ({ value: `${index}`, label: variant.label }))}
      onChange={(show) => changeSettings({ show })}
    />
  );
  return <Stage {...rest} traffic={traffic} name={`${name}: ${label}`} controls={controls} />;
}
