import { Group, Stack, Text } from '@mantine/core';
import { IconActivityHeartbeat } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { runCheck } from '../../../contract/exercises/checks/endpoints.ts';
import { whyNotScore } from '../../../contract/exercises/events/states.ts';
import type { Task } from '../../../contract/exercises/scoring/entities.ts';
import { useAction } from '../../api/action.ts';
import { failureOf } from '../../api/choices.ts';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { useClock } from '../../ui/clock.ts';
import { toast } from '../../ui/toast.ts';
import { toneColor } from '../../ui/tone.ts';
import { useClockSkew } from '../events/event-clock.ts';
import { useEvent } from '../events/queries.ts';
import { OutcomeBadge, RoundStrip } from './Outcome.tsx';
import { ownChecksQuery } from './queries.ts';
import { intervalInWords } from './wording.ts';

/** How a task's check stands for the viewer's team. It is mounted when the task opens, and reads afresh then. */
export function TaskCheck({ task: { FlagId: flagId, Name } }: { task: Task }) {
  const event = useEvent();
  const skew = useClockSkew();
  const refusal = useClock((now) => whyNotScore(event, event.TeamId, now + skew) ?? '');
  const query = useQuery({ ...ownChecksQuery(event.EventId), refetchOnMount: 'always' });
  const run = useAction(runCheck, {
    failure: 'Failed to run the check',
    onSuccess: ({ Solved }) => Solved && toast.success(`You solved ${Name}`),
  });
  const status = query.data?.Checks.find(({ FlagId }) => FlagId === flagId);
  if (!status) return <Text c={toneColor('critical')}>{failureOf(query, 'Failed to load the check')}</Text>;

  const { Latest, Rounds, Interval } = status;
  return (
    <Stack gap={6} mt={4} component="section" aria-label={`Check of ${Name}`}>
      <Group gap="4px 10px">
        <OutcomeBadge result={Latest} />
        {Latest && <Text c="dimmed">{Latest.Reason}</Text>}
      </Group>
      <Group gap="6px 12px">
        <ActionButton
          size="compact-xs"
          icon={IconActivityHeartbeat}
          disabledReason={refusal}
          loading={run.isPending}
          onClick={() => run.mutate({ eventId: event.EventId, flagId })}
        >
          Check now
        </ActionButton>
        <RoundStrip rounds={Rounds} />
        {Interval > 0 && (
          <Text c="dimmed" size="xs">
            Checked {intervalInWords(Interval)}
          </Text>
        )}
      </Group>
    </Stack>
  );
}
