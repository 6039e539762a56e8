import { Group, Progress, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Loaded } from '../../api/Loaded.tsx';
import { useEvent } from '../events/queries.ts';
import { FreezeNotice } from './FreezeNotice.tsx';
import { ownScoresQuery } from './queries.ts';
import { SubmitFlag } from './SubmitFlag.tsx';
import { TaskTable } from './TaskTable.tsx';

/** What a participant works from: the flag box and what is left to find. It fits a narrow column too. */
export function Tasks() {
  const query = useQuery(ownScoresQuery(useEvent().EventId));
  return (
    <Stack>
      <SubmitFlag />
      <FreezeNotice />
      <Loaded query={query} failure="Failed to load tasks">
        {({ Flags }) => {
          const solved = Flags.filter(({ Submitted }) => Submitted).length;
          return (
            <Stack gap="xs">
              {Flags.length > 0 && (
                <Group gap="sm">
                  <Text c="dimmed">
                    {solved} of {Flags.length} solved
                  </Text>
                  <Progress
                    flex={1}
                    size="sm"
                    aria-label="Tasks solved"
                    value={(100 * solved) / Flags.length}
                  />
                </Group>
              )}
              <TaskTable label="Tasks" tasks={Flags} />
            </Stack>
          );
        }}
      </Loaded>
    </Stack>
  );
}
