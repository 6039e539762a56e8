import { Group, SegmentedControl, Text } from '@mantine/core';
import { type ComponentProps, useState } from 'react';
import type { HostInfo } from '../../../contract/hosts/hosting.ts';
import type { Image } from '../../../contract/ranges/systems/entities.ts';
import { VM_ONLY } from '../../../contract/ranges/systems/virtual-machines.ts';
import { useUser } from '../../api/user.ts';
import { ChoiceCards } from '../../ui/ChoiceCards.tsx';
import { DeleteImageButton } from '../images/DeleteImageButton.tsx';
import { ImportImageButton } from '../images/ImportImageButton.tsx';
import { ImportNotices } from '../images/ImportNotices.tsx';
import { EmulationNotice, KIND_NAMES } from './kinds.tsx';

export interface Offer {
  images: Image[];
  vmOnly: boolean;
  emulates?: boolean;
}

type Props = Offer & { host: HostInfo | undefined } & Pick<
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

export function ImagePicker({ images, vmOnly, emulates, host, ...input }: Props) {
  const { Containers, Imports, Amis } = host?.Capabilities ?? {};
  const [wanted, setCategory] = useState(ALL);
  const categories = [...new Set(images.map((image) => image.Category))];
  // A category goes with its last image.
  const category = categories.includes(wanted) ? wanted : ALL;
  const choices = images
    .filter((image) => category === ALL || image.Category === category)
    .map((image) => ({
      value: image.Id,
      label: image.Name,
      detail: Containers ? `${KIND_NAMES[image.Kind]} · ${describe(image)}` : describe(image),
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
        choices={mayImport && !vmOnly ? [...choices, Amis ? AMI_CHOICE : CONTAINER_CHOICE] : choices}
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
      {mayImport && Imports && <ImportNotices />}
      <Group gap={6}>
        {mayImport && Imports && <ImportImageButton host={host?.Id} onImported={chooseImported} />}
        {chosen?.Custom && <DeleteImageButton image={chosen} onDeleted={() => input.onChange('')} />}
      </Group>
    </>
  );
}
