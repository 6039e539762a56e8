import { Checkbox } from '@mantine/core';
import { useLocalStorage } from '@mantine/hooks';
import { IconCalendarEvent, IconFileImport, IconPlus } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { RECENT_DAYS } from '../../../contract/exercises/events/entities.ts';
import { ImportBundleButton } from '../../exchange/bundles/ImportBundleButton.tsx';
import { EventCards } from '../../exercises/events/EventCards.tsx';
import { eventsQuery } from '../../exercises/events/queries.ts';
import { DemoEvents } from '../../exercises/scenarios/DemoEvents.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { ButtonLink } from '../../ui/links.tsx';
import { useList } from '../../ui/list.ts';
import { PageHeader } from '../../ui/PageHeader.tsx';
import { SearchBox } from '../../ui/SearchBox.tsx';

export function ManageEventsPage() {
  const list = useList();
  const [old, setOld] = useLocalStorage({
    key: 'show-old-events',
    defaultValue: false,
    getInitialValueInEffect: false,
  });
  const query = useQuery({ ...eventsQuery({ ...list.params, old }), placeholderData: keepPreviousData });

  const actions = (
    <>
      <SearchBox list={list} label="Search events" />
      <ButtonLink to="/events/a/import" variant="default" leftSection={<IconFileImport size={15} />}>
        Import
      </ButtonLink>
      <ImportBundleButton />
      <ButtonLink to="/events/a/create" leftSection={<IconPlus size={15} />}>
        Create new event
      </ButtonLink>
    </>
  );
  const empty = (
    <EmptyState
      icon={IconCalendarEvent}
      title={old ? 'No events yet' : 'No recent events'}
      action={<DemoEvents />}
    >
      An event is a timed exercise: teams look for flags, and a scoreboard follows them.
    </EmptyState>
  );
  return (
    <>
      <PageHeader title="Manage Events" actions={actions} />
      <Checkbox
        size="xs"
        mb="md"
        label={`Show events older than ${RECENT_DAYS} days`}
        checked={old}
        onChange={(event) => setOld(event.currentTarget.checked)}
      />
      <EventCards query={query} list={list} to="/events/a/$eventId" empty={empty} />
    </>
  );
}
