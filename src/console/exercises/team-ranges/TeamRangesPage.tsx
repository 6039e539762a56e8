import { Grid, Stack } from '@mantine/core';
import { IconServer, IconUsers } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useNavigate, useSearch } from '@tanstack/react-router';
import type { TeamRangeState } from '../../../contract/exercises/team-ranges/entities.ts';
import { Loaded } from '../../api/Loaded.tsx';
import { HostProblems } from '../../hosts/hosting/HostProblems.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { ButtonLink } from '../../ui/links.tsx';
import { useList } from '../../ui/list.ts';
import { Pager } from '../../ui/Pager.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { SearchBox } from '../../ui/SearchBox.tsx';
import { useEvent } from '../events/queries.ts';
import { AllTeamsPanel } from './AllTeamsPanel.tsx';
import { teamRangesQuery } from './queries.ts';
import { RehearsalPanel } from './RehearsalPanel.tsx';
import { RulesPanel } from './RulesPanel.tsx';
import { TeamGrid } from './TeamGrid.tsx';

const PAGE_SIZE = 100;

function NoTemplate({ eventId }: { eventId: string }) {
  const settings = (
    <ButtonLink to="/events/a/$eventId/settings" params={{ eventId }} variant="default">
      Choose a template
    </ButtonLink>
  );
  return (
    <Panel>
      <EmptyState icon={IconServer} title="This event has no template" action={settings}>
        With one, every team gets a range of its own.
      </EmptyState>
    </Panel>
  );
}

const NoTeams = ({ narrowed }: { narrowed: boolean }) => (
  <Panel>
    <EmptyState icon={IconUsers} title={narrowed ? 'No team matches' : 'No teams yet'}>
      {!narrowed && 'Add some on the Participants tab.'}
    </EmptyState>
  </Panel>
);

export function TeamRangesPage() {
  const { EventId: eventId, TemplateId } = useEvent();
  const list = useList(PAGE_SIZE);
  const { state } = useSearch({ from: '/_app/events/a/$eventId/ranges' });
  const navigate = useNavigate({ from: '/events/a/$eventId/ranges' });
  const query = useQuery({
    ...teamRangesQuery({ eventId, state, ...list.params }),
    placeholderData: keepPreviousData,
  });
  const show = (next: TeamRangeState | undefined) =>
    void navigate({ search: (others) => ({ ...others, state: next, page: undefined }), replace: true });

  return (
    <Loaded query={query} failure="Failed to load the ranges">
      {({ Teams, pagination, Settings, ...overview }) =>
        !TemplateId && overview.Applicable.delete === 0 ? (
          <NoTemplate eventId={eventId} />
        ) : (
          <Grid>
            <Grid.Col span={{ base: 12, md: 7.5 }}>
              <Stack gap="sm">
                <HostProblems />
                <AllTeamsPanel overview={overview} shown={state} onShow={show} />
                <SearchBox list={list} label="Search teams" />
                {Teams.length > 0 ? (
                  <TeamGrid teams={Teams} />
                ) : (
                  <NoTeams narrowed={Boolean(state ?? list.params.search)} />
                )}
                <Pager list={list} total={pagination.total} />
              </Stack>
            </Grid.Col>
            <Grid.Col span={{ base: 12, md: 4.5 }}>
              <Stack gap="sm">
                <RehearsalPanel eventId={eventId} />
                <RulesPanel settings={Settings} />
              </Stack>
            </Grid.Col>
          </Grid>
        )
      }
    </Loaded>
  );
}
