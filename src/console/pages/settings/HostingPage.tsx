import { Group, Stack, Text, Title } from '@mantine/core';
import { IconServerOff } from '@tabler/icons-react';
import { useSuspenseQuery } from '@tanstack/react-query';
import type { HostCheck, Hosting } from '../../../contract/hosts/hosting.ts';
import { useUser } from '../../api/user.ts';
import { AwsSection } from '../../hosts/aws/AwsSection.tsx';
import { hostingQuery } from '../../hosts/hosting/queries.ts';
import { EmulationNotice } from '../../ranges/systems/kinds.tsx';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { ButtonLink } from '../../ui/links.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { PageHeader } from '../../ui/PageHeader.tsx';
import { StatusBadge } from '../../ui/StatusBadge.tsx';

const tones = { ok: 'success', warning: 'warning', failed: 'critical' } as const;
const words = { ok: 'Passed', warning: 'Warning', failed: 'Failed' };

const columns: Column<HostCheck>[] = [
  { header: 'Check', width: 200, cell: ({ Name }) => <Text fw={500}>{Name}</Text> },
  {
    header: 'Result',
    width: 120,
    cell: ({ Status }) => <StatusBadge tone={tones[Status]}>{words[Status]}</StatusBadge>,
  },
  {
    header: 'Finding',
    cell: ({ Detail, Mend }) => (
      <>
        <Text c="dimmed">{Detail}</Text>
        {Mend && <Text fw={500}>{Mend}</Text>}
      </>
    ),
  },
];

const Host = ({ host }: { host: Hosting }) => (
  <Stack gap="sm">
    <Group gap="sm">
      <Title order={2}>{host.Name}</Title>
      <StatusBadge tone={host.Ready ? 'success' : 'critical'}>
        {host.Ready ? 'Ready' : 'Cannot host'}
      </StatusBadge>
    </Group>
    {host.Emulates && <EmulationNotice />}
    <DataTable
      label={`Checks of ${host.Name}`}
      columns={columns}
      rows={host.Checks}
      rowKey={(check) => check.Name}
      empty={<EmptyState icon={IconServerOff} title="This host has not been checked yet" />}
    />
  </Stack>
);

export function HostingPage() {
  const { Hosts } = useSuspenseQuery(hostingQuery).data;
  const { canConnectAws } = useUser().abilities;
  const ready = Hosts.some((host) => host.Ready);
  return (
    <>
      <PageHeader
        title="Hosting"
        description="Where ranges run."
        actions={
          ready && (
            <ButtonLink to="/labs" variant="default">
              Go to ranges
            </ButtonLink>
          )
        }
      />
      <Stack gap="lg">
        {!ready && (
          <Notice tone="warning" title="No range can be launched yet">
            Mend each failed check, then start Tiltyard again. On the host, <code>tiltyard doctor</code> runs
            the same checks. Or {canConnectAws ? 'connect' : 'ask a manager to connect'} an AWS account.
          </Notice>
        )}
        {canConnectAws && <AwsSection />}
        {Hosts.map((host) => (
          <Host key={host.Id} host={host} />
        ))}
      </Stack>
    </>
  );
}
