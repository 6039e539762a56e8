import { Button, Group, Stack, Text } from '@mantine/core';
import { IconPlayerPlay } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { startDemoEvent } from '../../../contract/exercises/scenarios/endpoints.ts';
import { useAction } from '../../api/action.ts';
import { scenariosQuery } from './queries.ts';

/** For a manager with no events: one button for each ready scenario. */
export function DemoEvents() {
  const navigate = useNavigate();
  const ready = useQuery(scenariosQuery).data?.Scenarios.filter(({ IsReadyScenario }) => IsReadyScenario);
  const start = useAction(startDemoEvent, {
    failure: 'Failed to create event',
    onSuccess: ({ EventId: eventId }) => navigate({ to: '/events/p/$eventId', params: { eventId } }),
  });
  if (!ready?.length) return null;

  return (
    <Stack gap="xs" align="center">
      <Group gap="xs" justify="center">
        {ready.map(({ ScenarioId: id, Name, ScenarioType }) => (
          <Button
            key={id}
            variant="default"
            leftSection={<IconPlayerPlay size={15} />}
            loading={start.isPending && start.variables.id === id}
            disabled={start.isPending}
            onClick={() => start.mutate({ id })}
          >
            Start the {ScenarioType} demo: {Name}
          </Button>
        ))}
      </Group>
      <Text c="dimmed" size="xs">
        A demo starts now and runs for a day, with you on one of its two teams.
      </Text>
    </Stack>
  );
}
