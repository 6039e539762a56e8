import { Group, SegmentedControl, Text } from '@mantine/core';
import { type ComponentProps, useState } from 'react';
import type { Image } from '../../../contract/systems/entities.ts';
import { VM_ONLY } from '../../../contract/systems/virtual-machines.ts';
import { ChoiceCards } from '../../ui/ChoiceCards.tsx';
import { useUser } from '../auth/user.ts';
import { DeleteImageButton } from '../custom-images/DeleteImageButton.tsx';
import { ImportImageButton } from '../image-imports/ImportImageButton.tsx';
import { ImportNotices } from '../image-imports/ImportNotices.tsx';
import { EmulationNotice, KIND_NAMES } from './kinds.tsx';

export interface Offer {
  images: Image[];
  vmOnly: boolean;
  emulates?: boolean;
}

type Props = Offer & { onAws: boolean } & Pick<
    ComponentProps<typeof ChoiceCards>,
    'value' | 'onChange' | 'error'
  >;

const ALL = 'All';

/** Not an image, but the choice of naming one. */
export const BY_REFERENCE = 'by-reference';

const CONTAINER_CHOICE = {
  value: BY_REFERENCE,
  label: 'Container image',
  detail: 'Any OCI image, by its reference in a registry.',
};

const AMI_CHOICE = {
  value: BY_REFERENCE,
  label: 'Custom AMI',
  detail: 'Any AMI that your AWS account can launch.',
};

function describe({ Description, Pending, Failure, Custom, BuiltOnFirstUse }: Image) {
  if (Custom && Pending) return `${Description} (Pending: its disk is being saved.)`;
  if (Custom) return Failure ? `It could not be saved: ${Failure}` : Description || 'A custom image';
  if (Pending) return `${Description} (Still being built: the system will wait for it.)`;
  if (Failure) return `${Description} (Its last build failed: ${Failure})`;
  return BuiltOnFirstUse ? `${Description} (Built at first use, which takes a few minutes.)` : Description;
}

export function ImagePicker({ images, vmOnly, emulates, onAws, ...input }: Props) {
  const [wanted, setCategory] = useState(ALL);
  const categories = [...new Set(images.map((image) => image.Category))];
  // A category goes with its last image.
  const category = categories.includes(wanted) ? wanted : ALL;
  const choices = images
    .filter((image) => category === ALL || image.Category === category)
    .map((image) => ({
      value: image.Id,
      label: image.Name,
      detail: onAws ? describe(image) : `${KIND_NAMES[image.Kind]} · ${describe(image)}`,
    }));
  const mayImport = useUser().abilities.canLaunchRanges;
  const chosen = images.find(({ Id }) => Id === input.value);

  function chooseImported(imageId: string) {
    setCategory(ALL);
    input.onChange(imageId);
  }

  return (
    <>
      <ChoiceCards
        label="Operating system"
        choices={mayImport && !vmOnly ? [...choices, onAws ? AMI_CHOICE : CONTAINER_CHOICE] : choices}
        {...input}
      >
        {vmOnly && (
          <Text c="dimmed" size="xs">
            {VM_ONLY}.
          </Text>
        )}
        {categories.length > 1 && (
          <SegmentedControl
            aria-label="Category"
            size="xs"
            w="fit-content"
            data={[ALL, ...categories]}
            value={category}
            onChange={setCategory}
          />
        )}
      </ChoiceCards>
      {emulates && chosen?.Kind === 'vm' && <EmulationNotice />}
      {mayImport && !onAws && <ImportNotices />}
      <Group gap={6}>
        {mayImport && !onAws && <ImportImageButton onImported={chooseImported} />}
        {chosen?.Custom && <DeleteImageButton image={chosen} onDeleted={() => input.onChange('')} />}
      </Group>
    </>
  );
}
