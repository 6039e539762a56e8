import { Button, Group, Stack, Text } from '@mantine/core';
import { IconBolt, IconEye, IconPencil, IconPlus, IconTrash } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import type { Inject, InjectInput } from '../../../contract/exercises/injects/entities.ts';
import { counted } from '../../../contract/text.ts';
import { useUser } from '../../api/user.ts';
import { IconButton } from '../../ui/ActionButton.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { openDialog } from '../../ui/dialog.tsx';
import { DialogWindow } from '../../ui/DialogStack.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { Output } from '../checks/Output.tsx';
import type { TemplateSystems } from '../flags/TargetFields.tsx';
import { InjectForm } from './InjectForm.tsx';

interface Props<Row extends Inject> {
  list: { Injects: Row[]; InjectsVersion: number };
  systems: TemplateSystems;
  /** Usually an action's `mutateAsync`. Without it the list is read-only. */
  onSave?: (list: { injects: InjectInput[]; version: number }) => Promise<unknown>;
  /** What an event adds. */
  columns?: Column<Row>[];
  actionsFor?: (inject: Row) => ReactNode;
}

const effectsOf = ({ Announcement, Action }: Inject) =>
  [
    Announcement ? 'Announced' : 'Not announced',
    Action && `${Action.Type === 'script' ? 'Script' : 'Playbook'} on ${Action.System}`,
  ].filter(Boolean);

const byMinute = (a: Inject, b: Inject) => (a.Minute ?? Number.MAX_VALUE) - (b.Minute ?? Number.MAX_VALUE);

const view = ({ Name, Announcement, Action }: Inject) =>
  openDialog({
    title: Name,
    wide: true,
    content: () => (
      <Stack gap="sm">
        <Text style={{ whiteSpace: 'pre-wrap' }}>{Announcement}</Text>
        {Action && (
          <Output text={Action.Type === 'script' ? Action.Script : `Playbook: ${Action.PlaybookId}`} />
        )}
      </Stack>
    ),
  });

/** A list of injects, for any owner. */
export function InjectEditor<Row extends Inject>({
  list,
  systems,
  onSave,
  columns = [],
  actionsFor,
}: Props<Row>) {
  const { Injects, InjectsVersion: version } = list;
  const withPlaybooks = useUser().Features.ansiblePlaybooks;
  const save = async (injects: InjectInput[]) => onSave?.({ injects, version });

  const [editing, setEditing] = useState<{ opened?: Row }>();
  const edit = (opened?: Row) => setEditing({ opened });
  // If someone has deleted it since, saving adds it again.
  const current = Injects.find(({ InjectId }) => InjectId === editing?.opened?.InjectId);
  const saveEdited = (edited: InjectInput) =>
    save(
      current
        ? Injects.map((each) => (each === current ? { ...edited, InjectId: each.InjectId } : each))
        : [...Injects, edited],
    );
  const dialog = editing && (
    <DialogWindow
      close={() => setEditing(undefined)}
      dialog={{
        title: editing.opened ? 'Edit inject' : 'Add inject',
        wide: true,
        content: (close) => (
          <InjectForm
            {...{ systems, withPlaybooks, close }}
            inject={current ?? editing.opened}
            onSave={saveEdited}
          />
        ),
      }}
    />
  );

  const remove = (inject: Row) =>
    confirm({
      title: `Delete ${inject.Name}?`,
      message: inject.FiredAt
        ? 'It leaves the announcements and the report. What it did in the ranges is not undone.'
        : 'It will not fire.',
      confirmLabel: 'Delete',
      danger: true,
      onConfirm: () => save(Injects.filter((each) => each !== inject)),
    });

  const all: Column<Row>[] = [
    {
      header: 'When',
      width: 150,
      cell: ({ Minute }) =>
        Minute === undefined ? <Text c="dimmed">By hand</Text> : `After ${counted(Minute, 'minute')}`,
    },
    {
      header: 'Name',
      cell: (inject) => (
        <>
          <Text fw={500}>
            <bdi>{inject.Name}</bdi>
          </Text>
          <Text c="dimmed" size="xs">
            {effectsOf(inject).join(' · ')}
          </Text>
        </>
      ),
    },
    ...columns,
    {
      header: 'Actions',
      kind: 'actions',
      cell: (inject) =>
        onSave ? (
          <>
            {actionsFor?.(inject)}
            <IconButton label={`Edit ${inject.Name}`} icon={IconPencil} onClick={() => edit(inject)} />
            <IconButton label={`Delete ${inject.Name}`} icon={IconTrash} onClick={() => remove(inject)} />
          </>
        ) : (
          <IconButton label={`View ${inject.Name}`} icon={IconEye} onClick={() => view(inject)} />
        ),
    },
  ];
  const add = onSave && (
    <Button leftSection={<IconPlus size={15} />} onClick={() => edit()}>
      Add inject
    </Button>
  );

  return (
    <Stack gap="sm">
      {Injects.length > 0 && (
        <Group justify="space-between">
          <Text c="dimmed">{counted(Injects.length, 'inject')}</Text>
          {add}
        </Group>
      )}
      <DataTable
        label="Injects"
        columns={all}
        rows={Injects.toSorted(byMinute)}
        rowKey={({ InjectId }) => InjectId}
        empty={
          <EmptyState icon={IconBolt} title="No injects yet" action={add}>
            An inject moves the story on: it tells the teams something, or runs a script or a playbook in
            every range, at a set time or by hand.
          </EmptyState>
        }
      />
      {dialog}
    </Stack>
  );
}
