import { Group, Stack, Text } from '@mantine/core';
import { IconRefresh } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { getTeamCode } from '../../../contract/exercises/events/joining.ts';
import { useAction } from '../../api/action.ts';
import { Loaded } from '../../api/Loaded.tsx';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { Copyable } from '../../ui/Copyable.tsx';
import { openDialog } from '../../ui/dialog.tsx';
import { Fact, Facts } from '../../ui/Facts.tsx';
import { teamCodeQuery } from './queries.ts';

function TeamCodeFacts({ teamId }: { teamId: string }) {
  const renew = useAction(getTeamCode, {
    failure: 'Failed to replace the team code',
    success: 'The old code no longer works',
  });
  return (
    <Loaded query={useQuery({ ...teamCodeQuery(teamId), gcTime: 0 })} failure="Failed to load the team code">
      {({ TeamCode, TeamUrl }) => (
        <Stack>
          <Text>
            Whoever has this code or link can join the team and enter its range. Give it to teammates only.
          </Text>
          <Facts>
            <Fact label="Team code">
              <Copyable>{TeamCode}</Copyable>
            </Fact>
            <Fact label="Team link">
              <Copyable>{TeamUrl}</Copyable>
            </Fact>
          </Facts>
          <Group justify="flex-end">
            <ActionButton
              icon={IconRefresh}
              loading={renew.isPending}
              onClick={() => renew.mutate({ teamId, renew: true })}
            >
              Replace the code
            </ActionButton>
          </Group>
        </Stack>
      )}
    </Loaded>
  );
}

export const showTeamCode = (teamId: string, name: string) =>
  openDialog({ title: `Invite people to ${name}`, content: () => <TeamCodeFacts teamId={teamId} /> });
