import { Text } from '@mantine/core';
import { IconBulb } from '@tabler/icons-react';
import { NO_TEAM } from '../../../contract/exercises/events/states.ts';
import { revealHint } from '../../../contract/exercises/scoring/endpoints.ts';
import type { Task } from '../../../contract/exercises/scoring/entities.ts';
import { counted } from '../../../contract/text.ts';
import { useAction } from '../../api/action.ts';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { useEventStatus } from '../events/event-clock.ts';
import { useEvent } from '../events/queries.ts';

/** Offers a task's hints one after another, and asks first if the next has a cost. */
export function HintButton({ task: { FlagId, Name, Hints = [], Submitted, Kind } }: { task: Task }) {
  const { EventId: eventId, TeamId, Paused } = useEvent();
  const playing = useEventStatus() === 'Running' && TeamId !== NO_TEAM && !Paused;
  const reveal = useAction(revealHint, { failure: 'Failed to load the hint' });
  const index = Hints.findIndex((hint) => hint.Text === undefined);
  const cost = Hints[index]?.Cost;
  if (!playing || cost === undefined || (Submitted && Kind !== 'rounds')) return null;

  const input = { eventId, flagId: FlagId, index };
  const label = index === 0 ? 'Show hint' : 'Next hint';
  const ask = () =>
    confirm({
      title: `Take a hint for ${Name}?`,
      message: `Your team then earns ${counted(cost, 'point')} less from this task. The points that it has are safe.`,
      confirmLabel: 'Show hint',
      onConfirm: () => reveal.mutateAsync(input),
    });
  return (
    <ActionButton
      size="compact-xs"
      ml="auto"
      icon={IconBulb}
      aria-label={`${label} for ${Name}`}
      loading={reveal.isPending}
      onClick={cost > 0 ? ask : () => reveal.mutate(input)}
    >
      {cost > 0 ? `${label} (−${cost.toLocaleString()})` : label}
    </ActionButton>
  );
}

export const TakenHints = ({ task: { Hints = [] } }: { task: Task }) =>
  Hints.map(({ Text: text, Cost }, position) => ({ text, Cost, position }))
    .filter(({ text }) => text)
    .map(({ text, Cost, position }) => (
      <Text key={position} c="dimmed" style={{ whiteSpace: 'pre-wrap' }}>
        Hint{Cost > 0 && ` (−${Cost.toLocaleString()})`}: {text}
      </Text>
    ));
