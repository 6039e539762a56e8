import { Center, Group, Stack, Text } from '@mantine/core';
import { IconFlag, IconLock } from '@tabler/icons-react';
import { lazy, Suspense } from 'react';
import type { Task } from '../../../contract/exercises/scoring/entities.ts';
import { counted } from '../../../contract/text.ts';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { TaskCheck } from '../checks/TaskCheck.tsx';
import { useEventStatus } from '../events/event-clock.ts';
import { NamedColumns } from '../events/NamedColumns.tsx';
import { TechniqueTags } from '../flags/Techniques.tsx';
import { TaskFiles } from './TaskFiles.tsx';
import { HintButton, TakenHints } from './TaskHints.tsx';
import { Tick } from './Tick.tsx';
import { roundsInWords } from './wording.ts';

const TaskDescription = lazy(async () => ({
  default: (await import('./TaskDescription.tsx')).TaskDescription,
}));

function factsOf(task: Task, all: Task[]) {
  const { LockedBy, Parts, Rounds, SolveCount, MinimumValue, FirstSolveBonus, Submitted } = task;
  const nameOf = (id: string) =>
    all.find(({ FlagId }) => FlagId === id)?.Name ?? 'a task that is yet to come';
  return [
    LockedBy && `Opens after ${LockedBy.map(nameOf).join(' and ')}`,
    Parts && !Submitted && `${Parts.Found} of ${counted(Parts.Needed, 'answer')} found`,
    task.Kind === 'rounds' && (Rounds ? roundsInWords(Rounds) : 'Scores each round'),
    task.Kind !== 'rounds' && SolveCount && counted(SolveCount, 'solve'),
    MinimumValue !== undefined &&
      MinimumValue < task.Value &&
      `Falls to ${MinimumValue.toLocaleString()} as teams solve it`,
    FirstSolveBonus && !Submitted && `${FirstSolveBonus.toLocaleString()} more for the first solve`,
  ].filter(Boolean);
}

const isChecked = ({ Kind, LockedBy, Submitted }: Task) =>
  !LockedBy && (Kind === 'rounds' || (Kind === 'check' && !Submitted));

function TaskCell({ task, all }: { task: Task; all: Task[] }) {
  const facts = factsOf(task, all);
  return (
    <Group gap={10} wrap="nowrap" align="flex-start" py={2}>
      <Center h={26} c="dimmed">
        {task.LockedBy ? <IconLock size={18} aria-hidden /> : <Tick solved={task.Submitted} />}
      </Center>
      <Stack gap={2} flex={1} miw={0} style={{ overflowWrap: 'anywhere' }}>
        <Group gap="4px 10px" mih={26}>
          <Text fw={500}>
            <bdi>{task.Name}</bdi>
          </Text>
          <TechniqueTags tags={task.Tags} />
          <HintButton task={task} />
        </Group>
        {facts.length > 0 && (
          <Text c="dimmed" size="xs">
            {facts.join(' · ')}
          </Text>
        )}
        <Suspense>{task.Description && <TaskDescription text={task.Description} />}</Suspense>
        {task.Files && <TaskFiles files={task.Files} />}
        <TakenHints task={task} />
        {isChecked(task) && <TaskCheck task={task} />}
      </Stack>
    </Group>
  );
}

/** An event's flags as a participant sees them, with their own team's ticks and hints: a table for each category. */
export function TaskTable({ label, tasks }: { label: 'Tasks' | 'Flags'; tasks: Task[] }) {
  const upcoming = useEventStatus() === 'Upcoming';
  const columnsFor = (header: string): Column<Task>[] => [
    { header, cell: (task) => <TaskCell task={task} all={tasks} /> },
    { header: 'Points', kind: 'number', width: 70, cell: ({ Value }) => Value.toLocaleString() },
  ];
  const empty = (
    <EmptyState
      icon={IconFlag}
      title={upcoming ? `${label} appear at the start` : `This event has no ${label.toLowerCase()}`}
    />
  );
  const categories = tasks.length > 0 ? [...new Set(tasks.map(({ Category }) => Category))] : [undefined];
  return categories.map((category) => (
    <NamedColumns key={category ?? ''}>
      <DataTable
        label={category ? `${label}: ${category}` : label}
        columns={columnsFor(category ?? 'Name')}
        rows={tasks.filter(({ Category }) => Category === category)}
        rowKey={({ FlagId }) => FlagId}
        empty={empty}
      />
    </NamedColumns>
  ));
}
