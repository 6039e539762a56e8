import { Text, TextInput } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { SystemType } from '../../../contract/ranges/systems/entities.ts';
import { DISK_OR_TYPE, NO_CHANGES, saveSystemSpecs } from '../../../contract/ranges/systems/settings.ts';
import {
  diskSizeProblem,
  hourlyCost,
  MAX_DISK_GB,
  priceFor,
} from '../../../contract/ranges/systems/specs.ts';
import { IMPORTED_VM_IMAGE } from '../../../contract/ranges/systems/virtual-machines.ts';
import { useEditForm } from '../../api/edit-form.ts';
import { Loaded } from '../../api/Loaded.tsx';
import { imagesQuery } from '../../hosts/hosting/queries.ts';
import { Form } from '../../ui/Form.tsx';
import { Locked } from '../../ui/Locked.tsx';
import { numberIn } from '../../ui/NumberField.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { toast } from '../../ui/toast.ts';
import { useRange } from '../lifecycle/queries.ts';
import { changeProblem } from './change-problem.ts';
import { useSystem } from './current-system.ts';
import { TypePicker } from './TypePicker.tsx';

function SpecsForm({ types }: { types: SystemType[] }) {
  const range = useRange();
  const system = useSystem();
  const changesOf = (values: { Type: string; DiskSize: string }) =>
    [values.Type !== system.Type, numberIn(values.DiskSize) !== system.DiskSize].filter(Boolean).length;

  const form = useEditForm(saveSystemSpecs, {
    always: ['VpcId', 'InstanceId'],
    stored: { Type: system.Type, DiskSize: String(system.DiskSize) },
    toInput: ({ Type, DiskSize }) => ({
      VpcId: range.VpcId,
      InstanceId: system.InstanceId,
      Type,
      DiskSize: numberIn(DiskSize),
    }),
    validate: (values) => ({
      DiskSize:
        changesOf(values) > 1 ? DISK_OR_TYPE : diskSizeProblem(numberIn(values.DiskSize), system.DiskSize),
    }),
    failure: 'Failed to save changes',
    success: `Resizing ${system.Name}`,
  });

  const { Type, DiskSize } = form.values;
  const cost = hourlyCost(
    priceFor(
      types.find(({ Id }) => Id === Type),
      system.OS,
    ),
    numberIn(DiskSize) || 0,
  );
  const changed = changesOf(form.values) > 0;
  const growth =
    system.ImageId === IMPORTED_VM_IMAGE ? ' The guest finds the new space unused, at the end.' : '';
  const submit = () => (changed ? form.submit() : toast.info(NO_CHANGES));

  return (
    <Locked reason={changeProblem(range, system)}>
      <Form
        form={{ ...form, submit }}
        submitLabel={changed && system.EC2State === 'running' ? 'Save and reboot' : 'Save'}
      >
        <TypePicker types={types} {...form.getInputProps('Type')} />
        <TextInput
          label="Disk size (GB)"
          description={`From ${system.DiskSize} to ${MAX_DISK_GB}. A disk cannot shrink.${growth}`}
          inputMode="numeric"
          w={320}
          {...form.getInputProps('DiskSize')}
        />
        {cost !== undefined && <Text c="dimmed">Running cost: ${cost} per hour</Text>}
      </Form>
    </Locked>
  );
}

export function SpecsPage() {
  const query = useQuery(imagesQuery(useRange().VpcId));
  return (
    <Panel title="Specs" description="Change the type or the disk, one at a time. Files are kept.">
      <Loaded query={query} failure="Failed to load image info">
        {({ systemTypes }) => <SpecsForm types={systemTypes} />}
      </Loaded>
    </Panel>
  );
}
