import { NativeSelect, Switch } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { updateTeamRangeSettings } from '../../../contract/exercises/team-ranges/endpoints.ts';
import type { TeamRangeSettings } from '../../../contract/exercises/team-ranges/entities.ts';
import { MALWARE_STAYS_IN } from '../../../contract/ranges/systems/virtual-machines.ts';
import { counted } from '../../../contract/text.ts';
import { useEditForm } from '../../api/edit-form.ts';
import { HostChoice } from '../../hosts/hosting/HostChoice.tsx';
import { Form } from '../../ui/Form.tsx';
import { formatTime } from '../../ui/format.ts';
import { Notice } from '../../ui/Notice.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { useEvent } from '../events/queries.ts';
import { eventHostsQuery } from './queries.ts';

const LEADS = [0, 5, 15, 30, 60, 240, 1440];

function leadInWords(minutes: number) {
  if (minutes === 0) return 'At the start';
  return `${minutes % 60 === 0 ? counted(minutes / 60, 'hour') : counted(minutes, 'minute')} before the start`;
}

export function RulesPanel({ settings }: { settings: TeamRangeSettings }) {
  const { EventId: eventId, StartTime } = useEvent();
  const { SelfLaunch, SelfReset, Internet, Host, LaunchLeadMinutes } = settings;
  const hosts = useQuery(eventHostsQuery(eventId)).data;
  const form = useEditForm(updateTeamRangeSettings, {
    always: ['eventId'],
    stored: {
      selfLaunch: SelfLaunch,
      selfReset: SelfReset,
      internet: Internet,
      host: Host ?? '',
      lead: String(LaunchLeadMinutes ?? ''),
    },
    toInput: ({ lead, host, ...switches }) => ({
      eventId,
      ...switches,
      host: host || null,
      launchLeadMinutes: lead ? Number(lead) : null,
    }),
    failure: 'Failed to update event settings',
    success: 'Saved the rules for the ranges',
  });
  const { lead } = form.values;
  const leads = [...new Set([...LEADS, LaunchLeadMinutes ?? 0])].toSorted((a, b) => a - b);
  const toggle = (field: keyof typeof form.values) => form.getInputProps(field, { type: 'checkbox' });

  return (
    <Panel title="Rules">
      <Form form={form} submitLabel="Save" submitDisabled={!form.isUnsaved()}>
        <HostChoice choices={hosts} {...form.getInputProps('host')} />
        {hosts?.Warning && (
          <Notice tone="warning" title="Before you launch">
            {hosts.Warning}
          </Notice>
        )}
        <NativeSelect
          label="Launch all ranges"
          description={
            lead && `From ${formatTime(StartTime - Number(lead) * 60_000)}. Teams get in at the start.`
          }
          data={[
            { value: '', label: 'Only when asked' },
            ...leads.map((minutes) => ({ value: String(minutes), label: leadInWords(minutes) })),
          ]}
          {...form.getInputProps('lead')}
        />
        <Switch label="Teams may launch their own range" {...toggle('selfLaunch')} />
        <Switch label="Teams may reset their own systems" {...toggle('selfReset')} />
        <Switch
          label="Ranges can reach the Internet"
          description={settings.ContainsMalware && `${MALWARE_STAYS_IN}.`}
          disabled={settings.ContainsMalware}
          {...toggle('internet')}
        />
      </Form>
    </Panel>
  );
}
