import { Box, Text } from '@mantine/core';
import { IconCircleCheck } from '@tabler/icons-react';
import type { OutputOf } from '../../../contract/endpoint.ts';
import { listOrphans, removeOrphans } from '../../../contract/hosts/aws/endpoints.ts';
import { awsRegion, type Orphan } from '../../../contract/hosts/aws/entities.ts';
import { counted } from '../../../contract/text.ts';
import { useAction } from '../../api/action.ts';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { Copyable } from '../../ui/Copyable.tsx';
import { type Column, Rows } from '../../ui/DataTable.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Panel } from '../../ui/Panel.tsx';

export type Sweep = OutputOf<typeof listOrphans>;

const columns: Column<Orphan>[] = [
  { header: 'Kind', cell: ({ Kind }) => Kind },
  { header: 'Id in AWS', cell: ({ Id }) => <Copyable>{Id}</Copyable> },
  { header: 'Region', cell: ({ Region }) => Region },
  { header: 'Made for', cell: ({ Owner }) => <Copyable>{Owner}</Copyable> },
];

function Found({ sweep, accountId }: { sweep: Sweep | undefined; accountId: string }) {
  if (!sweep) {
    return (
      <Text c="dimmed" p="md">
        A sweep only lists, in every region. It never touches what Tiltyard did not tag for your organisation.
      </Text>
    );
  }
  const { Orphans, Unchecked } = sweep;
  const listed = awsRegion.options.length - Unchecked.length;
  return (
    <>
      {Unchecked.length > 0 && (
        <Box p="md">
          <Notice tone="warning" title={`${counted(Unchecked.length, 'region')} could not be swept`}>
            <div>{Unchecked.map(({ Region }) => Region).join(', ')}</div>
            {Unchecked[0]?.Cause}
          </Notice>
        </Box>
      )}
      {Orphans.length > 0 ? (
        <Rows label="Leftovers" columns={columns} rows={Orphans} rowKey={({ Id }) => Id} />
      ) : (
        <EmptyState
          icon={IconCircleCheck}
          title={Unchecked.length > 0 ? 'Nothing was found in the others' : 'Nothing is left over'}
        >
          The sweep looked in {counted(listed, 'region')} of the account {accountId}.
        </EmptyState>
      )}
    </>
  );
}

/** A sweep is many calls to AWS, so it runs when asked and is not kept fresh. */
export function SweepPanel({ accountId }: { accountId: string }) {
  const sweep = useAction(listOrphans, { failure: 'Failed to sweep the account' });
  const remove = useAction(removeOrphans, {
    failure: 'Failed to remove the leftovers',
    success: ({ Removed }) => `Removed ${counted(Removed, 'resource')}`,
    onSuccess: () => sweep.mutate({}),
  });
  const orphans = sweep.data?.Orphans;

  const ask = (found: Orphan[]) =>
    confirm({
      title: `Remove ${counted(found.length, 'resource')} from AWS?`,
      message: 'Their instances are terminated and their disks deleted. This cannot be undone.',
      confirmLabel: 'Remove',
      danger: true,
      onConfirm: () => remove.mutateAsync({ Owners: [...new Set(found.map(({ Owner }) => Owner))] }),
    });
  const actions = (
    <>
      <ActionButton loading={sweep.isPending} onClick={() => sweep.mutate({})}>
        Sweep
      </ActionButton>
      {orphans && orphans.length > 0 && (
        <ActionButton variant="filled" color="red" onClick={() => ask(orphans)}>
          Remove all
        </ActionButton>
      )}
    </>
  );
  return (
    <Panel
      title="Leftovers"
      description="What is still in AWS, and perhaps billed, though its range, template or image is gone."
      actions={actions}
      flush
    >
      <Found sweep={sweep.data} accountId={accountId} />
    </Panel>
  );
}
