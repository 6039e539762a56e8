import { Button, Grid, Group } from '@mantine/core';
import { IconClipboardList, IconPlus, IconUserPlus, IconUsersGroup } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Loaded } from '../../api/Loaded.tsx';
import { ImportRosterButton } from '../../exchange/imports/ImportRosterButton.tsx';
import { useEvent } from '../../exercises/events/queries.ts';
import { askForList, askForPerson } from '../../exercises/teams/enrol-dialogs.tsx';
import { JoinLinkPanel } from '../../exercises/teams/JoinLinkPanel.tsx';
import { teamsQuery } from '../../exercises/teams/queries.ts';
import { askForTeam } from '../../exercises/teams/team-dialogs.tsx';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { useList } from '../../ui/list.ts';
import { NoMatch } from '../../ui/NoMatch.tsx';
import { Pager } from '../../ui/Pager.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { SearchBox } from '../../ui/SearchBox.tsx';
import { TeamCard } from './TeamCard.tsx';

const NoTeams = () => (
  <EmptyState icon={IconUsersGroup} title="No teams yet">
    Add them one by one, paste your class list, or let people join by a link.
  </EmptyState>
);

export function ParticipantsPage() {
  const eventId = useEvent().EventId;
  const list = useList();
  const query = useQuery({ ...teamsQuery(eventId, list.params), placeholderData: keepPreviousData });
  return (
    <>
      <Group gap="xs" mb="md">
        <SearchBox list={list} label="Search teams" delay={500} />
        <ActionButton ml="auto" icon={IconClipboardList} onClick={() => askForList(eventId)}>
          Paste a list
        </ActionButton>
        <ImportRosterButton eventId={eventId} />
        <ActionButton icon={IconUserPlus} onClick={() => askForPerson(eventId)}>
          Add Individual
        </ActionButton>
        <Button leftSection={<IconPlus size={15} />} onClick={() => askForTeam(eventId)}>
          Add Team
        </Button>
      </Group>
      <Grid>
        <Grid.Col span={{ base: 12, md: 8 }}>
          <Loaded query={query} failure="Failed to load teams">
            {({ teams, pagination }) => (
              <>
                <Panel title="Teams" flush>
                  {teams.map((team) => (
                    <TeamCard key={team.TeamId} eventId={eventId} team={team} />
                  ))}
                  {teams.length === 0 && (list.params.search ? <NoMatch list={list} /> : <NoTeams />)}
                </Panel>
                <Pager list={list} total={pagination.total} />
              </>
            )}
          </Loaded>
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 4 }}>
          <JoinLinkPanel eventId={eventId} />
        </Grid.Col>
      </Grid>
    </>
  );
}
