// What the screens of the imports have in common.
import { Button, Group, List, ScrollArea, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { TasksPreview } from '../../../contract/exchange/imports/endpoints.ts';
import { type Column, Rows } from '../../ui/DataTable.tsx';
import { FilesChooser, pathOf } from '../../ui/FilesChooser.tsx';
import { Notice } from '../../ui/Notice.tsx';

/** A folder travels as a zip. */
async function asOneFile(files: [File, ...File[]]) {
  if (files.length === 1) return files[0];
  const { downloadZip } = await import('client-zip');
  const zip = await downloadZip(files.map((input) => ({ name: pathOf(input), input }))).blob();
  return new File([zip], `${files[0].webkitRelativePath.split('/')[0] || 'challenges'}.zip`);
}

export const ChallengesChooser = ({ onChoose }: { onChoose: (file: File) => void }) => (
  <FilesChooser
    many
    hint="A CTFd export, a CSV, or ctfcli files"
    onChoose={(files) => asOneFile(files).then(onChoose)}
  />
);

export const Warnings = ({ warnings }: { warnings: string[] }) =>
  warnings.length > 0 && (
    <Notice tone="warning" title="Changed or left out">
      <List size="sm" spacing={2} pr="md" style={{ overflowWrap: 'anywhere' }}>
        {warnings.map((warning) => (
          <List.Item key={warning}>{warning}</List.Item>
        ))}
      </List>
    </Notice>
  );

export const Scrolled = ({ label, children }: { label: string; children: ReactNode }) => (
  <ScrollArea.Autosize
    mah={340}
    type="auto"
    viewportProps={{ tabIndex: 0, role: 'region', 'aria-label': label }}
  >
    {children}
  </ScrollArea.Autosize>
);

const TASK_COLUMNS: Column<TasksPreview['Tasks'][number] & { key: string }>[] = [
  {
    header: 'Task',
    cell: ({ Name, Hidden }) => (
      <>
        <bdi>{Name}</bdi>{' '}
        {Hidden && (
          <Text span c="dimmed" size="xs">
            hidden
          </Text>
        )}
      </>
    ),
  },
  { header: 'Category', cell: ({ Category }) => <bdi>{Category}</bdi> },
  { header: 'Answers', kind: 'number', cell: ({ AnswerCount }) => AnswerCount },
  { header: 'Hints', kind: 'number', cell: ({ HintCount }) => HintCount },
  { header: 'Files', kind: 'number', cell: ({ FileCount }) => FileCount },
  { header: 'Points', kind: 'number', cell: ({ Value }) => Value.toLocaleString() },
];

export const TaskRows = ({ tasks }: { tasks: TasksPreview['Tasks'] }) =>
  tasks.length > 0 && (
    <Scrolled label="Preview">
      <Rows
        label="Tasks to import"
        columns={TASK_COLUMNS}
        rows={tasks.map((task, index) => ({ ...task, key: String(index) }))}
        rowKey={({ key }) => key}
      />
    </Scrolled>
  );

interface ButtonsProps {
  /** Absent while there is nothing to import. */
  label: string | undefined;
  loading: boolean;
  onCancel: () => void;
  onConfirm: () => void;
}

export const ImportButtons = ({ label, loading, onCancel, onConfirm }: ButtonsProps) => (
  <Group justify="flex-end" gap="xs">
    <Button variant="default" onClick={onCancel}>
      Cancel
    </Button>
    <Button disabled={!label} loading={loading} onClick={onConfirm}>
      {label ?? 'Import'}
    </Button>
  </Group>
);
