import { Button, Stack } from '@mantine/core';
import { IconDownload, IconKey } from '@tabler/icons-react';
import { csvFile } from '../../../contract/csv.ts';
import type { Invite } from '../../../contract/people/users/entities.ts';
import { counted } from '../../../contract/text.ts';
import { Copyable } from '../../ui/Copyable.tsx';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { saveFile } from '../../ui/download.ts';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { Notice } from '../../ui/Notice.tsx';

const columns: Column<Invite>[] = [
  { header: 'Email', cell: ({ email }) => email },
  {
    header: 'Temporary password',
    width: 200,
    cell: ({ temporaryPassword = '' }) => <Copyable>{temporaryPassword}</Copyable>,
  },
];

const WHY: Column<Invite> = { header: 'Why no mail was sent', cell: ({ mailFailure }) => mailFailure };

export const hasPasswords = (invites: Invite[]) => invites.some(({ temporaryPassword }) => temporaryPassword);

function download(invites: Invite[]) {
  const rows = invites.map(({ email, temporaryPassword = '' }) => [
    email,
    temporaryPassword,
    location.origin,
  ]);
  saveFile('invitations.csv', csvFile([['Email', 'Temporary password', 'Sign in at'], ...rows]));
}

/** What a mail would have carried, for those who got none. */
export function TemporaryPasswords({ invites: all }: { invites: Invite[] }) {
  const invites = all.filter(({ temporaryPassword }) => temporaryPassword);
  const failed = invites.some(({ mailFailure }) => mailFailure);
  const title = failed
    ? `${counted(invites.length, 'invite was', 'invites were')} not sent`
    : 'Shown only once';
  const save = (
    <Button variant="default" leftSection={<IconDownload size={15} />} onClick={() => download(invites)}>
      Download CSV
    </Button>
  );
  return (
    <Stack>
      <Notice tone="warning" title={title} action={invites.length > 1 && save}>
        {failed ? 'The passwords are shown only once' : 'No mail server is set up'}, so hand these over
        yourself. Each person chooses a password of their own when they first sign in.
      </Notice>
      <DataTable
        label="Temporary passwords"
        columns={failed ? [...columns, WHY] : columns}
        rows={invites}
        rowKey={({ userId }) => userId}
        empty={<EmptyState icon={IconKey} title="Nobody was invited" />}
      />
    </Stack>
  );
}
