import { Checkbox, SimpleGrid, Text, TextInput } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { imageReferenceProblem } from '../../../contract/ranges/images/reference.ts';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { hostnameProblem, suggestHostname } from '../../../contract/ranges/network/validation.ts';
import { addSystem, NO_IMAGE } from '../../../contract/ranges/systems/endpoints.ts';
import type { SystemType } from '../../../contract/ranges/systems/entities.ts';
import {
  DEFAULT_DISK_GB,
  diskSizeProblem,
  hourlyCost,
  MAX_DISK_GB,
  priceFor,
} from '../../../contract/ranges/systems/specs.ts';
import { useApiForm } from '../../api/form.ts';
import { Loaded } from '../../api/Loaded.tsx';
import { AmiInput, useAmiCheck } from '../../hosts/aws/AmiInput.tsx';
import { imagesQuery, useHost } from '../../hosts/hosting/queries.ts';
import { ButtonLink } from '../../ui/links.tsx';
import { MonoInput } from '../../ui/MonoInput.tsx';
import { numberIn } from '../../ui/NumberField.tsx';
import { type Step, Wizard } from '../../ui/Wizard.tsx';
import { ReferenceInput } from '../images/ReferenceInput.tsx';
import { useRange } from '../lifecycle/queries.ts';
import { addressProblem } from '../network/addresses.ts';
import { AddressFields } from '../network/AddressFields.tsx';
import { BY_REFERENCE, ImagePicker, type Offer } from './ImagePicker.tsx';
import { TypePicker } from './TypePicker.tsx';

interface Props {
  range: Range;
  offer: Offer;
  types: SystemType[];
  priceNote: string | undefined;
}

function AddSystemWizard({ range, offer, types, priceNote }: Props) {
  const navigate = useNavigate();
  const systemsPage = { to: '/labs/$vpcId/systems', params: { vpcId: range.VpcId } } as const;
  const subnets = range.Subnets.filter((subnet) => !subnet.Admin);
  const host = useHost(range.Host);
  const takesAmis = host?.Capabilities.Amis ?? false;
  const ami = useAmiCheck(range.Host);
  const sourceOf = (imageId: string) => offer.images.find((image) => image.Id === imageId) ?? ami.image;
  const leastDisk = (imageId: string) => sourceOf(imageId)?.DiskSize ?? 1;
  const referenceProblem = (reference: string) =>
    takesAmis ? ami.refusal : imageReferenceProblem(reference);

  const form = useApiForm(addSystem, {
    initialValues: {
      Name: '',
      Hostname: '',
      ImageId: '',
      ImageAmi: '',
      Type: '',
      DiskSize: String(DEFAULT_DISK_GB),
      SubnetId: subnets[0]?.Id ?? '',
      IpAddress: '',
      Attacker: false,
    },
    onValuesChange: ({ ImageAmi }) => takesAmis && ami.setTyped(ImageAmi),
    toInput: (values) => ({
      ...values,
      VpcId: range.VpcId,
      ImageAmi: values.ImageId === BY_REFERENCE ? values.ImageAmi : undefined,
      DiskSize: numberIn(values.DiskSize),
    }),
    validate(values) {
      const hostname = values.Hostname.trim();
      return {
        Hostname: hostname && hostnameProblem(hostname),
        ImageId: values.ImageId ? undefined : NO_IMAGE,
        ImageAmi: values.ImageId === BY_REFERENCE ? referenceProblem(values.ImageAmi.trim()) : undefined,
        DiskSize: diskSizeProblem(numberIn(values.DiskSize), leastDisk(values.ImageId)),
        IpAddress: addressProblem(range, values),
      };
    },
    failure: 'Failed to add system',
    success: (_reply, { Name }) => `Launching ${Name}`,
    onSuccess: () => navigate(systemsPage),
  });

  const { Name, ImageId, Type, DiskSize } = form.values;
  const hostnames = new Set(range.Systems.map((system) => system.Hostname));
  const source = sourceOf(ImageId);
  const cost = hourlyCost(
    priceFor(
      types.find((type) => type.Id === Type),
      source?.OS ?? source?.Name ?? '',
    ),
    Number(DiskSize),
  );

  const steps: Step[] = [
    {
      title: 'Name and image',
      fields: ['Name', 'Hostname', 'ImageId', 'ImageAmi'],
      onNext: () =>
        form.setFieldValue('DiskSize', String(Math.max(Number(DiskSize) || 0, leastDisk(ImageId)))),
      content: (
        <>
          <SimpleGrid cols={{ sm: 2 }}>
            <TextInput label="Name" {...form.getInputProps('Name')} />
            <MonoInput
              label="Hostname"
              placeholder={Name && suggestHostname(Name, hostnames)}
              description="Optional. Other systems look it up by this."
              {...form.getInputProps('Hostname')}
            />
          </SimpleGrid>
          <ImagePicker {...offer} host={host} {...form.getInputProps('ImageId')} />
          {ImageId === BY_REFERENCE && takesAmis && (
            <AmiInput check={ami.check} {...form.getInputProps('ImageAmi')} />
          )}
          {ImageId === BY_REFERENCE && !takesAmis && <ReferenceInput {...form.getInputProps('ImageAmi')} />}
        </>
      ),
    },
    {
      title: 'Size',
      fields: ['Type', 'DiskSize'],
      content: (
        <>
          <TypePicker types={types} {...form.getInputProps('Type')} />
          <TextInput
            label="Disk size (GB)"
            description={`From ${leastDisk(ImageId)} to ${MAX_DISK_GB}.`}
            inputMode="numeric"
            w={240}
            {...form.getInputProps('DiskSize')}
          />
          {cost !== undefined && <Text c="dimmed">Running cost: ${cost} per hour</Text>}
          {priceNote && (
            <Text c="dimmed" size="xs">
              {priceNote}
            </Text>
          )}
        </>
      ),
    },
    {
      title: 'Network',
      fields: ['SubnetId', 'IpAddress', 'Attacker'],
      content: (
        <>
          <AddressFields subnets={subnets} form={form} />
          <Checkbox
            label="Attacker system"
            description="Users with Limited permission can reach it."
            {...form.getInputProps('Attacker', { type: 'checkbox' })}
          />
        </>
      ),
    },
  ];

  const exit = (
    <ButtonLink {...systemsPage} variant="default">
      Cancel
    </ButtonLink>
  );
  return (
    <Wizard
      title="New System"
      form={form}
      steps={steps}
      submitLabel="Launch"
      doneLabel="Launched!"
      exit={exit}
    />
  );
}

export function AddSystemPage() {
  const range = useRange();
  return (
    <Loaded query={useQuery(imagesQuery(range.VpcId))} failure="Failed to load available images">
      {({ Images: images, VmOnly: vmOnly, Emulates: emulates, systemTypes, PriceNote }) => (
        <AddSystemWizard
          range={range}
          offer={{ images, vmOnly, emulates }}
          types={systemTypes}
          priceNote={PriceNote}
        />
      )}
    </Loaded>
  );
}
