import { Badge, Group, SimpleGrid, Text, Title } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import type { ReactElement } from 'react';
import type { OutputOf } from '../../../contract/endpoint.ts';
import type { listEvents } from '../../../contract/exercises/events/endpoints.ts';
import type { EventSummary } from '../../../contract/exercises/events/entities.ts';
import { statusAt } from '../../../contract/exercises/events/states.ts';
import { Loaded } from '../../api/Loaded.tsx';
import { useClock } from '../../ui/clock.ts';
import { Cover } from '../../ui/Cover.tsx';
import type { List } from '../../ui/list.ts';
import { NoMatch } from '../../ui/NoMatch.tsx';
import { Pager } from '../../ui/Pager.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { EventBadge, EventMoment } from './EventStatus.tsx';
import classes from './EventCards.module.css';

type Page = '/events/a/$eventId' | '/events/p/$eventId';

function EventCard({ event, to }: { event: EventSummary; to: Page }) {
  const status = useClock((now) => statusAt(event, now));
  return (
    <article aria-label={event.Name} className={classes.card}>
      <Cover src={event.Image} seed={event.EventId} />
      <div className={classes.body}>
        <Group justify="space-between" align="flex-start" wrap="nowrap">
          <Title order={2}>
            <Link to={to} params={{ eventId: event.EventId }}>
              <bdi>{event.Name}</bdi>
            </Link>
          </Title>
          <EventBadge event={event} status={status} />
        </Group>
        <Text c="dimmed" lineClamp={2} mb="auto">
          <bdi>{event.Description}</bdi>
        </Text>
        <Group justify="space-between" fz="xs" c="dimmed" mt={6}>
          <EventMoment event={event} status={status} />
          {event.Course && <Badge variant="default">Course</Badge>}
        </Group>
      </div>
    </article>
  );
}

interface Props {
  query: UseQueryResult<OutputOf<typeof listEvents>>;
  list: List;
  /** Where a card leads. */
  to: Page;
  empty: ReactElement;
}

export const EventCards = ({ query, list, to, empty }: Props) => (
  <Loaded query={query} failure="Failed to load events">
    {({ Events, pagination }) => (
      <div>
        {Events.length === 0 && <Panel flush>{list.params.search ? <NoMatch list={list} /> : empty}</Panel>}
        <SimpleGrid minColWidth="min(19rem, 100%)" autoFlow="auto-fill">
          {Events.map((event) => (
            <EventCard key={event.EventId} event={event} to={to} />
          ))}
        </SimpleGrid>
        <Pager list={list} total={pagination.total} />
      </div>
    )}
  </Loaded>
);
