import { Checkbox, SimpleGrid, TextInput } from '@mantine/core';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { hostnameProblem } from '../../../contract/ranges/network/validation.ts';
import type { System } from '../../../contract/ranges/systems/entities.ts';
import { saveSystemInfo } from '../../../contract/ranges/systems/settings.ts';
import { IMPORTED_VM_IMAGE } from '../../../contract/ranges/systems/virtual-machines.ts';
import { useEditForm } from '../../api/edit-form.ts';
import { Form } from '../../ui/Form.tsx';
import { MonoInput } from '../../ui/MonoInput.tsx';
import { Panel } from '../../ui/Panel.tsx';

export function SystemInfoPanel({ range, system }: { range: Range; system: System }) {
  const { InstanceId, Name, Hostname, Attacker, KernelAccess } = system;
  const form = useEditForm(saveSystemInfo, {
    always: ['VpcId', 'InstanceId'],
    stored: { Name, Hostname, Attacker, KernelAccess },
    toInput: (values) => ({ ...values, VpcId: range.VpcId, InstanceId }),
    validate: (values) => ({ Hostname: values.Hostname.trim() && hostnameProblem(values.Hostname.trim()) }),
    failure: 'Failed to save changes',
    success: (_reply, input) => `Saved ${input.Name}`,
  });
  const reboots = form.values.KernelAccess !== KernelAccess && system.EC2State === 'running';
  const renaming =
    system.ImageId === IMPORTED_VM_IMAGE
      ? 'The guest learns of it at its next boot, if it runs cloud-init.'
      : 'It changes without a reboot.';

  return (
    <Panel title="Details">
      <Form form={form} submitLabel={reboots ? 'Save and reboot' : 'Save'}>
        <SimpleGrid cols={{ sm: 2 }}>
          <TextInput label="Name" {...form.getInputProps('Name')} />
          {!system.AdminBox && (
            <MonoInput
              label="Hostname"
              description={`Other systems look it up by this. ${renaming}`}
              {...form.getInputProps('Hostname')}
            />
          )}
        </SimpleGrid>
        {!system.AdminBox && (
          <SimpleGrid cols={{ sm: 2 }}>
            <Checkbox
              label="Attacker system"
              description="Users with Limited permission can reach it."
              {...form.getInputProps('Attacker', { type: 'checkbox' })}
            />
            {system.Kind === 'container' && (
              <Checkbox
                label="Kernel access"
                description="Opens nested user namespaces, netfilter and 32-bit programs, and with them more of the host's kernel to this system's users. It takes a reboot."
                {...form.getInputProps('KernelAccess', { type: 'checkbox' })}
              />
            )}
          </SimpleGrid>
        )}
      </Form>
    </Panel>
  );
}
