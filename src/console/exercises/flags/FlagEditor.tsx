import { Badge, Button, Code, Group, Stack, Switch, Text } from '@mantine/core';
import { IconFlag, IconPencil } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import type { Flag } from '../../../contract/exercises/flags/entities.ts';
import { counted } from '../../../contract/text.ts';
import { useEditing } from '../../ranges/documents/editing.ts';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { checkInWords, intervalInWords } from '../checks/wording.ts';
import { FlagsForm, type FlagsFormProps } from './FlagsForm.tsx';
import { TechniqueTags } from './Techniques.tsx';

function Answers({
  flag: { Kind, Check, CorrectAnswers, DynamicConfig },
  shown,
}: {
  flag: Flag;
  shown: boolean;
}) {
  if (Check) {
    return (
      <Group gap={6} c="dimmed">
        <Badge variant="default">{Kind === 'rounds' ? 'Each round' : 'Check'}</Badge>
        {checkInWords(Check)}, {intervalInWords(Check.Interval)}
      </Group>
    );
  }
  if (DynamicConfig) {
    return (
      <Group gap={6} c="dimmed">
        <Badge variant="default">Dynamic</Badge>
        {DynamicConfig.ScriptType} on {DynamicConfig.System}
      </Group>
    );
  }
  if (!shown) return <Text c="dimmed">{counted(CorrectAnswers.length, 'answer')}</Text>;
  return (
    <Group gap={4}>
      {CorrectAnswers.map((answer) => (
        <Code key={answer} style={{ overflowWrap: 'anywhere' }}>
          {answer}
        </Code>
      ))}
    </Group>
  );
}

const rulesOf = (flag: Flag) =>
  [
    flag.Category,
    flag.Hidden && 'Hidden',
    flag.Prerequisites.length > 0 && counted(flag.Prerequisites.length, 'prerequisite'),
    flag.Files.length > 0 && counted(flag.Files.length, 'file'),
    flag.Decay && `Decays to ${flag.Decay.Minimum.toLocaleString()}`,
    flag.FirstSolveBonus > 0 && `${flag.FirstSolveBonus.toLocaleString()} more for the first`,
  ].filter(Boolean);

/** A list of flags and its edit mode, for any owner. Without `onSave` it is read-only. */
export function FlagEditor({
  onSave,
  actions,
  ...props
}: Omit<FlagsFormProps, 'onSave'> & Partial<Pick<FlagsFormProps, 'onSave'>> & { actions?: ReactNode }) {
  const { editing, edit, close, opener } = useEditing<true>();
  // Off at first, since this screen may be on the projector.
  const [answersShown, setAnswersShown] = useState(false);
  if (editing && onSave) return <FlagsForm {...props} onSave={onSave} onClose={close} />;

  const { noun, list } = props;
  const points = list.Flags.reduce((sum, { Value }) => sum + Value, 0);
  const columns: Column<Flag>[] = [
    {
      header: 'Name',
      cell: (flag) => (
        <>
          <Text fw={500}>
            <bdi>{flag.Name}</bdi>
          </Text>
          <Text c="dimmed" size="xs">
            <bdi>{rulesOf(flag).join(' · ')}</bdi>
          </Text>
        </>
      ),
    },
    { header: 'Answers', cell: (flag) => <Answers flag={flag} shown={answersShown} /> },
    {
      header: 'Hint',
      cell: ({ Hint }) => (
        <Text c="dimmed" lineClamp={2} maw="40ch">
          {answersShown ? <bdi>{Hint}</bdi> : Hint && 'Yes'}
        </Text>
      ),
    },
    { header: 'Tags', cell: ({ Tags }) => <TechniqueTags tags={Tags} /> },
    { header: 'Points', kind: 'number', cell: ({ Value }) => Value.toLocaleString() },
  ];
  const add = onSave && (
    <Group gap="xs" justify="center">
      {actions}
      <Button ref={opener} onClick={() => edit(true)}>
        Add {noun}
      </Button>
    </Group>
  );
  const empty = (
    <EmptyState icon={IconFlag} title={`No ${noun.toLowerCase()}s yet`} action={add}>
      Each is something for the teams to find, and scores its points once for each team.
    </EmptyState>
  );

  return (
    <Stack gap="sm">
      {list.Flags.length > 0 && (
        <Group>
          <Text c="dimmed" mr="auto">
            {counted(list.Flags.length, noun.toLowerCase())}, {counted(points, 'point')} in all
          </Text>
          <Switch
            size="xs"
            label="Show answers and hints"
            checked={answersShown}
            onChange={(event) => setAnswersShown(event.currentTarget.checked)}
          />
          {actions}
          {onSave && (
            <Button leftSection={<IconPencil size={15} />} ref={opener} onClick={() => edit(true)}>
              Edit
            </Button>
          )}
        </Group>
      )}
      <DataTable
        label={`${noun}s`}
        columns={columns}
        rows={list.Flags}
        rowKey={({ FlagId }) => FlagId}
        empty={empty}
      />
    </Stack>
  );
}
