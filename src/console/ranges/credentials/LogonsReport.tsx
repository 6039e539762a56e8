import { Stack, Text } from '@mantine/core';
import type { Logon } from '../../../contract/connect/desktops/endpoints.ts';
import { counted } from '../../../contract/text.ts';
import { type Column, Rows } from '../../ui/DataTable.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { StatusBadge } from '../../ui/StatusBadge.tsx';
import { accountOf } from './entry.ts';

const outcomeOf = ({ Failure }: Logon) => (
  <>
    <StatusBadge tone={Failure ? 'critical' : 'success'}>{Failure ? 'Failed' : 'Signed in'}</StatusBadge>
    {Failure && (
      <Text c="dimmed" fz="xs" mt={2} style={{ whiteSpace: 'normal' }}>
        {Failure}
      </Text>
    )}
  </>
);

const columns: Column<Logon>[] = [
  { header: 'System', cell: ({ SystemName }) => SystemName },
  { header: 'Username', cell: accountOf },
  { header: 'Protocol', cell: ({ Protocol }) => Protocol },
  { header: 'Outcome', cell: outcomeOf },
];

export const LogonsReport = ({ logons }: { logons: Logon[] }) => (
  <Stack gap="sm">
    <Text>
      {logons.filter(({ Failure }) => !Failure).length} of {counted(logons.length, 'credential')} signed in.
    </Text>
    <Panel flush>
      <Rows label="Logons" columns={columns} rows={logons} rowKey={({ InstanceId, Id }) => InstanceId + Id} />
    </Panel>
  </Stack>
);
