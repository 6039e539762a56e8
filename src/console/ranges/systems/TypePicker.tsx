import type { ComponentProps } from 'react';
import type { SystemType } from '../../../contract/ranges/systems/entities.ts';
import { ChoiceCards } from '../../ui/ChoiceCards.tsx';
import { sizeInWords } from '../lifecycle/wording.ts';

type Props = { types: SystemType[] } & Omit<ComponentProps<typeof ChoiceCards>, 'label' | 'choices'>;

export const TypePicker = ({ types, ...input }: Props) => (
  <ChoiceCards
    label="System type"
    choices={types.map(({ Id, vCPU, RAM }) => ({ value: Id, label: Id, detail: sizeInWords(vCPU, RAM) }))}
    {...input}
  />
);
