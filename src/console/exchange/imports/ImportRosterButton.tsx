import { Button, Stack, Text } from '@mantine/core';
import { IconFileImport } from '@tabler/icons-react';
import type { OutputOf } from '../../../contract/endpoint.ts';
import { importRoster } from '../../../contract/exchange/imports/endpoints.ts';
import { counted } from '../../../contract/text.ts';
import { FileFaults } from '../../library/range-files/dry-run.tsx';
import { hasPasswords, TemporaryPasswords } from '../../people/users/TemporaryPasswords.tsx';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { type Column, Rows } from '../../ui/DataTable.tsx';
import { openDialog } from '../../ui/dialog.tsx';
import { FilesChooser } from '../../ui/FilesChooser.tsx';
import { toast } from '../../ui/toast.ts';
import { useFileImport } from './file-import.ts';
import { ImportButtons, Scrolled, Warnings } from './parts.tsx';

const ACTIONS = { invite: 'Is invited', add: 'Is added', keep: 'Takes part already' };

const COLUMNS: Column<OutputOf<typeof importRoster>['People'][number]>[] = [
  { header: 'Email', cell: ({ Email }) => <bdi>{Email}</bdi> },
  { header: 'Name', cell: ({ Name }) => <bdi>{Name}</bdi> },
  {
    header: 'Team',
    cell: ({ Team }) => (Team ? <bdi>{Team}</bdi> : <Text c="dimmed">Individual</Text>),
  },
  { header: 'Change', cell: ({ Action }) => ACTIONS[Action] },
];

function additions(people: number, teams: number) {
  const parts = [people > 0 && counted(people, 'person', 'people'), teams > 0 && counted(teams, 'team')];
  return people + teams > 0 ? `Add ${parts.filter(Boolean).join(' and ')}` : undefined;
}

function ImportRoster({ eventId, close }: { eventId: string; close: () => void }) {
  const flow = useFileImport(importRoster, ({ invites }) => {
    toast.success('Imported the roster');
    if (!hasPasswords(invites)) close();
  });
  if (flow.done)
    return (
      <Stack>
        <TemporaryPasswords invites={flow.done.invites} />
        <Button ml="auto" onClick={close}>
          Done
        </Button>
      </Stack>
    );

  const { People = [], NewTeams = [], Warnings: warnings = [] } = flow.preview ?? {};
  const joining = People.filter(({ Action }) => Action !== 'keep').length;
  return (
    <Stack>
      <Text c="dimmed">
        A table with the headings Email, and Name and Team if you have them, in any order.
      </Text>
      <FilesChooser hint="CSV, TSV or xlsx" onChoose={([file]) => flow.look(file, { eventId })} />
      <FileFaults error={flow.error} />
      {People.length > 0 && (
        <Scrolled label="Preview">
          <Rows label="People to import" columns={COLUMNS} rows={People} rowKey={({ Email }) => Email} />
        </Scrolled>
      )}
      {NewTeams.length > 0 && <Text c="dimmed">New teams: {NewTeams.join(' · ')}</Text>}
      <Warnings warnings={warnings} />
      <ImportButtons
        label={additions(joining, NewTeams.length)}
        loading={flow.isPending}
        onCancel={close}
        onConfirm={() => flow.confirm()}
      />
    </Stack>
  );
}

export const ImportRosterButton = ({ eventId }: { eventId: string }) => (
  <ActionButton
    icon={IconFileImport}
    onClick={() =>
      openDialog({
        title: 'Import a roster',
        wide: true,
        content: (close) => <ImportRoster eventId={eventId} close={close} />,
      })
    }
  >
    Import a roster
  </ActionButton>
);
