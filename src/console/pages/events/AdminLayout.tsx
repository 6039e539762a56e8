import { IconPresentation } from '@tabler/icons-react';
import { Navigate, Outlet } from '@tanstack/react-router';
import { ExportBundleButton } from '../../exchange/bundles/ExportBundleButton.tsx';
import { useEventStatus } from '../../exercises/events/event-clock.ts';
import { EventsCrumb } from '../../exercises/events/EventsCrumb.tsx';
import { EventBadge, EventMoment } from '../../exercises/events/EventStatus.tsx';
import { isEventGone, useEventQuery } from '../../exercises/events/queries.ts';
import { ButtonLink } from '../../ui/links.tsx';
import { PageHeader } from '../../ui/PageHeader.tsx';
import { RoutedTabs, Tab } from '../../ui/RoutedTabs.tsx';

export function AdminLayout() {
  const { data: event, error } = useEventQuery();
  const status = useEventStatus();
  if (isEventGone(error)) return <Navigate to="/events/a" replace />;
  const params = { eventId: event.EventId };

  const scoreboard = (
    <ButtonLink
      to="/scoreboard/$eventId"
      params={params}
      target="_blank"
      variant="default"
      leftSection={<IconPresentation size={15} />}
    >
      Open scoreboard
    </ButtonLink>
  );
  return (
    <>
      <PageHeader
        parents={<EventsCrumb to="/events/a" />}
        title={event.Name}
        badge={<EventBadge event={event} status={status} />}
        description={<EventMoment event={event} status={status} />}
        actions={
          <>
            <ExportBundleButton kind="event" id={event.EventId} />
            {scoreboard}
          </>
        }
      />
      <RoutedTabs label="Event">
        <Tab to="/events/a/$eventId/settings" params={params}>
          Settings
        </Tab>
        <Tab to="/events/a/$eventId/docs/$" params={{ ...params, _splat: '' }}>
          Documents
        </Tab>
        <Tab to="/events/a/$eventId/participants" params={params}>
          Participants
        </Tab>
        <Tab to="/events/a/$eventId/ranges" params={params}>
          Ranges
        </Tab>
        <Tab to="/events/a/$eventId/scoring" params={params}>
          Scoring
        </Tab>
        <Tab to="/events/a/$eventId/flags" params={params}>
          Flags
        </Tab>
        <Tab to="/events/a/$eventId/checks" params={params}>
          Checks
        </Tab>
        <Tab to="/events/a/$eventId/injects" params={params}>
          Injects
        </Tab>
        <Tab to="/events/a/$eventId/submissions" params={params}>
          Submissions
        </Tab>
        <Tab to="/events/a/$eventId/report" params={params}>
          Report
        </Tab>
      </RoutedTabs>
      <Outlet key={event.EventId} />
    </>
  );
}
