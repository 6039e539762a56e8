import { Fieldset, NativeSelect, SimpleGrid, Text } from '@mantine/core';
import type { GetInputProps } from '@mantine/form';
import {
  COMMON_HARDWARE,
  hardware,
  type Hardware,
} from '../../../contract/ranges/systems/virtual-machines.ts';

/** Empty for what is left to the host. */
export type HardwareValues = Record<keyof Hardware, string>;

export const NO_HARDWARE: HardwareValues = { Firmware: '', Tpm: '', DiskBus: '', NetworkCard: '' };

const FIELDS: [keyof Hardware, string, Record<string, string>][] = [
  ['Firmware', 'Firmware', { bios: 'BIOS', uefi: 'UEFI' }],
  ['Tpm', 'TPM', { false: 'None', true: 'TPM 2.0' }],
  ['DiskBus', 'Disk', { virtio: 'virtio', sata: 'SATA', ide: 'IDE' }],
  ['NetworkCard', 'Network card', { virtio: 'virtio', e1000: 'Intel e1000', vmxnet3: 'VMware vmxnet3' }],
];

export const chosenHardware = ({ Firmware, Tpm, DiskBus, NetworkCard }: HardwareValues) =>
  hardware.partial().parse({
    Firmware: Firmware || undefined,
    Tpm: Tpm ? Tpm === 'true' : undefined,
    DiskBus: DiskBus || undefined,
    NetworkCard: NetworkCard || undefined,
  });

interface Props {
  inputProps: GetInputProps<HardwareValues>;
  /** A disk can tell what it needs. An ISO cannot. */
  detected: boolean;
  disabled: boolean;
}

export const HardwareFields = ({ inputProps, detected, disabled }: Props) => (
  <Fieldset legend="Hardware" disabled={disabled} bg="none">
    <SimpleGrid cols={2} spacing="sm" verticalSpacing="xs">
      {FIELDS.map(([field, label, names]) => (
        <NativeSelect
          key={field}
          label={label}
          data={[
            {
              value: '',
              label: detected ? 'Automatic' : `Default (${names[String(COMMON_HARDWARE[field])]})`,
            },
            ...Object.entries(names).map(([value, name]) => ({ value, label: name })),
          ]}
          {...inputProps(field)}
        />
      ))}
    </SimpleGrid>
    <Text c="dimmed" size="xs" mt="xs">
      It cannot be changed later. virtio is fastest, and needs drivers in the guest. Windows 11 needs UEFI and
      a TPM.
    </Text>
  </Fieldset>
);
