import { Checkbox, Stack, Text, Textarea, TextInput } from '@mantine/core';
import { createImage } from '../../../contract/ranges/images/custom.ts';
import { captureProblem } from '../../../contract/ranges/snapshots/entities.ts';
import { IMPORTED_VM_IMAGE } from '../../../contract/ranges/systems/virtual-machines.ts';
import { useApiForm } from '../../api/form.ts';
import { useRange } from '../../ranges/lifecycle/queries.ts';
import { useSystem } from '../../ranges/systems/current-system.ts';
import { Form } from '../../ui/Form.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { toast } from '../../ui/toast.ts';

export function SystemImagePage() {
  const { VpcId, abilities, LabApps } = useRange();
  const { InstanceId, Name, State, AdminBox, ImageId } = useSystem();
  const apps = LabApps.filter((app) => app.InstanceId === InstanceId);
  const form = useApiForm(createImage, {
    initialValues: { Name, Description: '', AppIds: apps.map(({ Id }) => Id) },
    toInput: (values) => ({ ...values, VpcId, InstanceId }),
    failure: 'Failed to template system',
    onSuccess: () =>
      toast.info('Templating system... You can find your custom image under the "Add System" menu'),
  });
  const problem = AdminBox ? 'The Admin Box has no disk to save' : captureProblem(State);
  const refusal = abilities.canTemplate ? problem : 'Only creators and managers make images';

  return (
    <Panel
      title="Custom image"
      description="Add more systems like this one, to any range of your organisation."
    >
      <Form form={form} submitLabel="Create image" submitDisabled={Boolean(refusal) || form.done}>
        {refusal && <Notice tone="info">{refusal}</Notice>}
        <TextInput label="Image name" {...form.getInputProps('Name')} />
        <Textarea label="Description" rows={2} {...form.getInputProps('Description')} />
        {apps.length > 0 && (
          <Checkbox.Group
            label="Applications"
            description="Each system made from the image brings these along, pointed at itself."
            {...form.getInputProps('AppIds')}
          >
            <Stack gap="xs" my="xs">
              {apps.map((app) => (
                <Checkbox key={app.Id} value={app.Id} label={app.Name} />
              ))}
            </Stack>
          </Checkbox.Group>
        )}
        <Text c="dimmed">
          The image holds the disk as it is now, and the system's credentials.{' '}
          {ImageId === IMPORTED_VM_IMAGE
            ? 'An ISO in its drive is left out. Shut the machine down first, unless it runs the QEMU guest agent.'
            : 'Each system made from it gets a hostname, an address and SSH keys of its own.'}
        </Text>
      </Form>
    </Panel>
  );
}
