import { Group } from '@mantine/core';
import { useDidUpdate } from '@mantine/hooks';
import { IconUserPlus } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { Navigate, Outlet } from '@tanstack/react-router';
import type { EventStatus } from '../../../contract/exercises/events/states.ts';
import { refreshWhere } from '../../api/refresh.ts';
import { Countdown } from '../../exercises/events/Countdown.tsx';
import { DebriefNotice } from '../../exercises/events/DebriefNotice.tsx';
import { useClockSkew, useEventStatus } from '../../exercises/events/event-clock.ts';
import { EventsCrumb } from '../../exercises/events/EventsCrumb.tsx';
import { EventBadge } from '../../exercises/events/EventStatus.tsx';
import { type EventDetails, isEventGone, useEventQuery } from '../../exercises/events/queries.ts';
import { NewAnnouncements } from '../../exercises/injects/Announcements.tsx';
import { announcementsQuery } from '../../exercises/injects/queries.ts';
import { ownScoresQuery } from '../../exercises/scoring/queries.ts';
import { MainAction } from '../../exercises/team-ranges/EventConnect.tsx';
import { useOwnRange } from '../../exercises/team-ranges/queries.ts';
import { Workbench } from '../../exercises/team-ranges/Workbench.tsx';
import { showTeamCode } from '../../exercises/teams/team-code.tsx';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { Fact, Facts } from '../../ui/Facts.tsx';
import { PageHeader } from '../../ui/PageHeader.tsx';
import { RoutedTabs, Tab } from '../../ui/RoutedTabs.tsx';

function Standing({ event, status }: { event: EventDetails; status: EventStatus }) {
  const skew = useClockSkew();
  const own = useQuery(ownScoresQuery(event.EventId)).data?.Chart.find(
    ({ TeamId }) => TeamId === event.TeamId,
  );
  return (
    <Group>
      <Facts>
        {event.TeamName && (
          <Fact label="Team">
            <bdi>{event.TeamName}</bdi>
          </Fact>
        )}
        {own && status !== 'Upcoming' && <Fact label="Points">{own.Points.toLocaleString()}</Fact>}
        {status === 'Running' && (
          <Fact label={event.Paused ? 'Time left, paused' : 'Time left'}>
            <Countdown to={event.EndTime} skew={skew} pausedAt={event.PauseTime} />
          </Fact>
        )}
      </Facts>
      {event.TeamsHaveCodes && event.TeamName && status !== 'Ended' && (
        <ActionButton icon={IconUserPlus} onClick={() => showTeamCode(event.TeamId, event.TeamName ?? '')}>
          Invite teammates
        </ActionButton>
      )}
      <MainAction />
    </Group>
  );
}

export function ParticipantLayout() {
  const { data: event, error } = useEventQuery();
  const status = useEventStatus();
  const { VpcId, HasTemplate } = useOwnRange();
  const announced = Boolean(useQuery(announcementsQuery(event.EventId)).data?.Announcements.length);
  // The start and the end open things up, and the server announces neither.
  useDidUpdate(() => refreshWhere(() => true), [status]);
  if (isEventGone(error)) return <Navigate to="/events/p" replace />;
  const params = { eventId: event.EventId };

  return (
    <>
      <PageHeader
        parents={<EventsCrumb to="/events/p" />}
        title={event.Name}
        badge={<EventBadge event={event} status={status} />}
        description={event.Description}
        actions={<Standing event={event} status={status} />}
      />
      <RoutedTabs label="Event">
        {(VpcId ?? HasTemplate) && (
          <Tab to="/events/p/$eventId/systems" params={params}>
            {VpcId ? 'Systems' : 'Range'}
          </Tab>
        )}
        <Tab to="/events/p/$eventId/docs/$" params={{ ...params, _splat: '' }}>
          Documents
        </Tab>
        <Tab to="/events/p/$eventId/tasks" params={params}>
          Tasks
        </Tab>
        <Tab to="/events/p/$eventId/scoring" params={params}>
          Scoring
        </Tab>
        {announced && (
          <Tab to="/events/p/$eventId/announcements" params={params}>
            Announcements
          </Tab>
        )}
        {status === 'Ended' && (
          <Tab to="/events/p/$eventId/report" params={params}>
            Report
          </Tab>
        )}
      </RoutedTabs>
      {status === 'Ended' && <DebriefNotice eventId={event.EventId} />}
      {status === 'Running' && <NewAnnouncements key={event.EventId} />}
      <Workbench>
        <Outlet key={event.EventId} />
      </Workbench>
    </>
  );
}
