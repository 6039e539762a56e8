import { Group, Text } from '@mantine/core';
import { IconBolt, IconListDetails } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import type { OutputOf } from '../../../contract/endpoint.ts';
import {
  fireInject,
  type getEventInjects,
  updateEventInjects,
} from '../../../contract/exercises/injects/endpoints.ts';
import { runStatus } from '../../../contract/exercises/injects/entities.ts';
import { whyNotFire } from '../../../contract/exercises/injects/timing.ts';
import { useAction } from '../../api/action.ts';
import { Loaded } from '../../api/Loaded.tsx';
import { ActionButton, IconButton } from '../../ui/ActionButton.tsx';
import { useClock } from '../../ui/clock.ts';
import { confirm } from '../../ui/confirm.tsx';
import type { Column } from '../../ui/DataTable.tsx';
import { openDialog } from '../../ui/dialog.tsx';
import { StatusBadge } from '../../ui/StatusBadge.tsx';
import { Time } from '../../ui/Time.tsx';
import { useClockSkew } from '../events/event-clock.ts';
import { useEvent } from '../events/queries.ts';
import { useTemplateSystems } from '../events/TemplateField.tsx';
import { InjectEditor } from './InjectEditor.tsx';
import { eventInjectsQuery } from './queries.ts';
import { RUN_TONES, Runs } from './Runs.tsx';

type Row = OutputOf<typeof getEventInjects>['Injects'][number];

function Timing({ inject: { FiredAt, DueAt, Minute } }: { inject: Row }) {
  const { EndTime } = useEvent();
  if (FiredAt) {
    return (
      <StatusBadge tone="success" since={FiredAt}>
        Fired
      </StatusBadge>
    );
  }
  if (Minute === undefined) return <Text c="dimmed">Not fired</Text>;
  if (!DueAt) return <StatusBadge tone="warning">Held by the pause</StatusBadge>;
  return DueAt > EndTime ? <StatusBadge tone="warning">Due after the end</StatusBadge> : <Time at={DueAt} />;
}

const columns: Column<Row>[] = [
  { header: 'Status', cell: (inject) => <Timing inject={inject} /> },
  {
    header: 'Ranges',
    cell: ({ Teams }) => (
      <Group gap="sm">
        {runStatus.options.flatMap((status) =>
          Teams?.[status] ? (
            <StatusBadge key={status} tone={RUN_TONES[status]} busy={status === 'running'}>
              {`${Teams[status]} ${status}`}
            </StatusBadge>
          ) : (
            []
          ),
        )}
      </Group>
    ),
  },
];

function Actions({ inject: { InjectId: injectId, Name, FiredAt, Teams, Action } }: { inject: Row }) {
  const event = useEvent();
  const eventId = event.EventId;
  const skew = useClockSkew();
  const refusal = useClock((now) => whyNotFire(event, now + skew) ?? '');
  const fire = useAction(fireInject, { failure: 'Failed to fire the inject', success: `Fired ${Name}` });

  const showRuns = () =>
    openDialog({ title: Name, wide: true, content: () => <Runs eventId={eventId} injectId={injectId} /> });
  if (FiredAt)
    return Teams && <IconButton label={`How ${Name} went`} icon={IconListDetails} onClick={showRuns} />;

  const ask = () =>
    confirm({
      title: `Fire ${Name}?`,
      message: `${Action ? "It runs in every team's range" : 'Every team is told'} now. It fires only once.`,
      confirmLabel: 'Fire',
      onConfirm: () => fire.mutateAsync({ eventId, injectId }),
    });
  return (
    <ActionButton
      size="compact-sm"
      icon={IconBolt}
      aria-label={`Fire ${Name}`}
      disabledReason={refusal}
      onClick={ask}
    >
      Fire
    </ActionButton>
  );
}

export function EventInjectsPage() {
  const { EventId: eventId, TemplateId } = useEvent();
  const systems = useTemplateSystems(TemplateId);
  const save = useAction(updateEventInjects, {
    failure: 'Failed to update injects',
    success: 'Injects saved',
  });
  return (
    <Loaded query={useQuery(eventInjectsQuery(eventId))} failure="Failed to load injects">
      {(list) => (
        <InjectEditor
          list={list}
          systems={systems}
          columns={columns}
          actionsFor={(inject) => <Actions inject={inject} />}
          onSave={(edited) => save.mutateAsync({ eventId, ...edited })}
        />
      )}
    </Loaded>
  );
}
