import { Grid, Stack } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import {
  deleteEvent,
  deleteEventImage,
  updateEventImage,
} from '../../../contract/exercises/events/endpoints.ts';
import { whyNotDelete } from '../../../contract/exercises/events/states.ts';
import { counted } from '../../../contract/text.ts';
import { useAction } from '../../api/action.ts';
import { useClock } from '../../ui/clock.ts';
import { DangerPanel } from '../../ui/DangerPanel.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { PicturePanel } from '../../ui/PicturePanel.tsx';
import { rangesInWords, scoresInWords } from '../teams/holdings.ts';
import { holdingsQuery } from '../teams/queries.ts';
import { useClockSkew } from './event-clock.ts';
import { EventSettingsForm } from './EventSettingsForm.tsx';
import { type EventDetails, isEventGone, useEvent } from './queries.ts';

function EventImage({ event: { EventId: eventId, Image } }: { event: EventDetails }) {
  const update = useAction(updateEventImage, { failure: 'Failed to update image' });
  const remove = useAction(deleteEventImage, { failure: 'Failed to update image' });
  return (
    <PicturePanel
      src={Image}
      seed={eventId}
      pending={update.isPending}
      onChoose={(picture) => update.mutate({ eventId, ...picture })}
      onRemove={() => remove.mutate({ eventId })}
    />
  );
}

function DeleteEvent({ event }: { event: EventDetails }) {
  const navigate = useNavigate();
  const skew = useClockSkew();
  const refusal = useClock((now) => whyNotDelete(event, now + skew) ?? '');
  const held = useQuery(holdingsQuery(event.EventId)).data;
  const ofTeams = held
    ? [counted(held.Teams, 'team'), ...rangesInWords(held), ...scoresInWords(held)]
    : ['its teams with their ranges and scores'];
  const lost = [...ofTeams, 'its flags and its documents'];
  const remove = useAction(deleteEvent, {
    failure: 'Failed to delete event',
    success: `Deleted ${event.Name}`,
    onError: isEventGone,
  });

  async function removeAndLeave() {
    await remove.mutateAsync({ eventId: event.EventId }).catch((error: unknown) => {
      // Already gone is as good as deleted.
      if (!isEventGone(error)) throw error;
    });
    await navigate({ to: '/events/a', replace: true });
  }

  return (
    <DangerPanel
      title="Delete event"
      loss={`These are deleted for good: ${lost.join(', ')}. Participants keep their accounts.`}
      label="Delete event"
      question={`Delete ${event.Name}?`}
      typeName={event.Name}
      disabledReason={refusal || undefined}
      onConfirm={removeAndLeave}
    />
  );
}

export function EventSettingsPage() {
  const event = useEvent();
  return (
    <Grid>
      <Grid.Col span={{ base: 12, md: 7 }}>
        <Panel title="General">
          <EventSettingsForm event={event} />
        </Panel>
      </Grid.Col>
      <Grid.Col span={{ base: 12, md: 5 }}>
        <Stack>
          <EventImage event={event} />
          <DeleteEvent event={event} />
        </Stack>
      </Grid.Col>
    </Grid>
  );
}
