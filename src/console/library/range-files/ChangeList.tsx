import { Table, Text } from '@mantine/core';
import type { PlannedChange } from '../../../contract/library/range-files/endpoints.ts';
import { StatusBadge } from '../../ui/StatusBadge.tsx';

const ACTIONS = {
  add: { label: 'Add', tone: 'success' },
  change: { label: 'Change', tone: 'warning' },
  rebuild: { label: 'Rebuild', tone: 'critical' },
  remove: { label: 'Remove', tone: 'critical' },
} as const;

export const ChangeList = ({ changes }: { changes: PlannedChange[] }) => (
  <Table aria-label="Changes" verticalSpacing={6} horizontalSpacing={8}>
    <Table.Tbody>
      {changes.map(({ Action, Kind, Name, Reasons, Loses }) => (
        <Table.Tr key={[Action, Kind, Name, ...Reasons].join()} style={{ verticalAlign: 'baseline' }}>
          <Table.Td w={96}>
            <StatusBadge tone={ACTIONS[Action].tone}>{ACTIONS[Action].label}</StatusBadge>
          </Table.Td>
          <Table.Td w={72} c="dimmed">
            {Kind}
          </Table.Td>
          <Table.Td fw={500}>{Name}</Table.Td>
          <Table.Td style={{ overflowWrap: 'anywhere' }}>
            {Reasons.map((reason) => (
              <Text key={reason} c="dimmed">
                {reason}
              </Text>
            ))}
            {Loses && <Text c="var(--tone-critical)">It loses {Loses}.</Text>}
          </Table.Td>
        </Table.Tr>
      ))}
    </Table.Tbody>
  </Table>
);
