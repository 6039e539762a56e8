import { Button } from '@mantine/core';
import { IconBook, IconKey, IconPlus, IconTrash } from '@tabler/icons-react';
import { type ApiKey, revokeApiKey } from '../../../contract/people/auth/account.ts';
import { useAction } from '../../api/action.ts';
import { ActionButton, IconButton } from '../../ui/ActionButton.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { type Column, Rows } from '../../ui/DataTable.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { Time } from '../../ui/Time.tsx';
import { openNewApiKey } from './new-api-key.tsx';
import { useAccount } from './queries.ts';

function RevokeButton({ apiKey: { Id, Name } }: { apiKey: ApiKey }) {
  const revoke = useAction(revokeApiKey, { failure: 'Failed to revoke the key', success: `Revoked ${Name}` });
  const ask = () =>
    confirm({
      title: `Revoke ${Name}?`,
      message: 'Whatever uses this key loses access at once.',
      confirmLabel: 'Revoke',
      danger: true,
      onConfirm: () => revoke.mutateAsync({ id: Id }),
    });
  return <IconButton label={`Revoke ${Name}`} icon={IconTrash} onClick={ask} />;
}

const timeOrNever = (at: number | null) => (at === null ? 'Never' : <Time at={at} />);

const columns: Column<ApiKey>[] = [
  { header: 'Name', cell: ({ Name }) => Name },
  { header: 'Created', cell: ({ Created }) => <Time at={Created} /> },
  { header: 'Last used', cell: ({ LastUsed }) => timeOrNever(LastUsed) },
  { header: 'Expires', cell: ({ Expires }) => timeOrNever(Expires) },
  { header: 'Actions', kind: 'actions', cell: (apiKey) => <RevokeButton apiKey={apiKey} /> },
];

export function ApiKeysPanel() {
  const { ApiKeys } = useAccount();
  return (
    <Panel
      flush
      title="API keys"
      actions={
        <>
          <Button
            component="a"
            href="/api-docs/"
            target="_blank"
            variant="default"
            leftSection={<IconBook size={15} />}
          >
            API docs
          </Button>
          <ActionButton icon={IconPlus} onClick={openNewApiKey}>
            New API key
          </ActionButton>
        </>
      }
    >
      {ApiKeys.length > 0 ? (
        <Rows label="API keys" columns={columns} rows={ApiKeys} rowKey={({ Id }) => Id} />
      ) : (
        <EmptyState icon={IconKey} title="No API keys yet">
          A key lets a script call the API as you, without your password.
        </EmptyState>
      )}
    </Panel>
  );
}
