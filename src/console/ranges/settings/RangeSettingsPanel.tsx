import { NativeSelect, SimpleGrid, Switch, Textarea, TextInput } from '@mantine/core';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { AUTO_OFF_HOURS, saveRangeSettings } from '../../../contract/ranges/lifecycle/settings.ts';
import { MALWARE_STAYS_IN } from '../../../contract/ranges/systems/virtual-machines.ts';
import { counted } from '../../../contract/text.ts';
import { useEditForm } from '../../api/edit-form.ts';
import { Form } from '../../ui/Form.tsx';
import { Panel } from '../../ui/Panel.tsx';

function hoursInWords(hours: number) {
  if (hours === 0) return 'Disabled';
  return hours < 24 ? counted(hours, 'hour') : counted(hours / 24, 'day');
}

const AUTO_OFF_CHOICES = AUTO_OFF_HOURS.map((hours) => ({
  value: String(hours),
  label: hoursInWords(hours),
}));

function internetInWords({ ContainsMalware, EgressOff }: Range) {
  if (ContainsMalware) return `${MALWARE_STAYS_IN}.`;
  return EgressOff
    ? 'This installation gives no range a way out, so the switch has no effect for now.'
    : "Systems reach the public internet, as far as their subnet's outbound rules allow.";
}

export function RangeSettingsPanel({ range }: { range: Range }) {
  const { VpcId, Name, Description, AutoOff, Internet } = range;
  const form = useEditForm(saveRangeSettings, {
    always: ['VpcId'],
    stored: { Name, Description, AutoOff: String(AutoOff), Internet },
    toInput: (values) => ({
      ...values,
      VpcId,
      AutoOff: AUTO_OFF_HOURS.find((hours) => String(hours) === values.AutoOff),
    }),
    failure: 'Failed to save range settings',
    success: (_reply, input) => `Saved ${input.Name}`,
  });

  return (
    <Panel title="General">
      <Form form={form} submitLabel="Save">
        <SimpleGrid cols={{ sm: 2 }}>
          <TextInput label="Name" {...form.getInputProps('Name')} />
          <NativeSelect
            label="Auto-off"
            description="The range stops after this long with nobody using its pages or its consoles."
            data={AUTO_OFF_CHOICES}
            {...form.getInputProps('AutoOff')}
          />
        </SimpleGrid>
        <Textarea label="Description" rows={2} {...form.getInputProps('Description')} />
        <Switch
          label="Internet"
          description={internetInWords(range)}
          disabled={range.ContainsMalware}
          {...form.getInputProps('Internet', { type: 'checkbox' })}
        />
      </Form>
    </Panel>
  );
}
