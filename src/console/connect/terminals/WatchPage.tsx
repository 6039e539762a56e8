import { Box, Group, SegmentedControl, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { IconTerminal2 } from '@tabler/icons-react';
import { getRouteApi } from '@tanstack/react-router';
import { TERMINAL_CLOSED } from '../../../contract/connect/terminals/entities.ts';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { TextLink } from '../../ui/links.tsx';
import { SystemTerminal } from './SystemTerminal.tsx';

const route = getRouteApi('/watch/$vpcId/$terminalId');

const MODES = [
  { value: 'watch', label: 'Watch' },
  { value: 'join', label: 'Join' },
];

/** Someone else's terminal, with the whole window to itself. */
export function WatchPage() {
  const { range, terminal } = route.useLoaderData();
  const mode = route.useSearch().join ? 'join' : 'watch';
  const navigate = route.useNavigate();
  useDocumentTitle(`${terminal?.UserName ?? 'Terminal'} · ${range.Name}`);

  const back = (
    <TextLink to="/labs/$vpcId" params={{ vpcId: range.VpcId }} c="dimmed" truncate>
      {range.TeamName ?? range.Name}
    </TextLink>
  );
  if (!terminal) return <EmptyState icon={IconTerminal2} title={TERMINAL_CLOSED} action={back} />;

  const { VpcId, InstanceId, TerminalId, UserName, SystemName } = terminal;
  const heading = (
    <Group gap="xs" wrap="nowrap" miw={0}>
      {back}
      <Text c="dimmed" aria-hidden>
        /
      </Text>
      <Title order={1} fz="sm" lts={0} mr={4}>
        {UserName} on {SystemName}
      </Title>
      <SegmentedControl
        size="xs"
        aria-label="Mode"
        data={MODES}
        value={mode}
        onChange={(next) => navigate({ search: { join: next === 'join' || undefined }, replace: true })}
      />
    </Group>
  );
  return (
    <Box component="main" h="100dvh">
      <SystemTerminal {...{ VpcId, InstanceId, TerminalId }} Mode={mode} heading={heading} />
    </Box>
  );
}
