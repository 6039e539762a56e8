import { IconCalendarEvent } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { ButtonLink } from '../../ui/links.tsx';
import { useList } from '../../ui/list.ts';
import { PageHeader } from '../../ui/PageHeader.tsx';
import { SearchBox } from '../../ui/SearchBox.tsx';
import { EventCards } from './EventCards.tsx';
import { ownEventsQuery } from './queries.ts';

export function MyEventsPage() {
  const list = useList();
  const query = useQuery({ ...ownEventsQuery(list.params), placeholderData: keepPreviousData });
  const actions = (
    <>
      <SearchBox list={list} label="Search events" />
      <ButtonLink to="/join" variant="default">
        Join with a code
      </ButtonLink>
    </>
  );
  const empty = (
    <EmptyState icon={IconCalendarEvent} title="You are not in any event">
      Ask your instructor to add you, or for a join code.
    </EmptyState>
  );
  return (
    <>
      <PageHeader title="My Events" actions={actions} />
      <EventCards query={query} list={list} to="/events/p/$eventId" empty={empty} />
    </>
  );
}
