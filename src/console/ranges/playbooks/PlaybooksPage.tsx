import { Stack } from '@mantine/core';
import { IconBook2, IconTrash } from '@tabler/icons-react';
import { useSuspenseQuery } from '@tanstack/react-query';
import { deletePlaybook } from '../../../contract/ranges/playbooks/endpoints.ts';
import type { Playbook } from '../../../contract/ranges/playbooks/entities.ts';
import { useAction } from '../../api/action.ts';
import { IconButton } from '../../ui/ActionButton.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { pageOf, useList } from '../../ui/list.ts';
import { PageHeader } from '../../ui/PageHeader.tsx';
import { SearchBox } from '../../ui/SearchBox.tsx';
import { playbookColumns, textsOf } from './columns.tsx';
import { playbooksQuery } from './queries.ts';
import { UploadButton } from './UploadButton.tsx';

function Actions({ playbook }: { playbook: Playbook }) {
  const { PlaybookId: id, Name } = playbook;
  const remove = useAction(deletePlaybook, {
    failure: 'Failed to delete playbook',
    success: `Deleted ${Name}`,
  });
  const ask = () =>
    confirm({
      title: `Delete ${Name}?`,
      message:
        'It leaves the catalog. Its past runs stay, and so does the copy in any system or template that runs it at launch.',
      confirmLabel: 'Delete',
      danger: true,
      onConfirm: () => remove.mutateAsync({ id }),
    });
  return (
    <>
      <UploadButton former={playbook} />
      <IconButton label={`Delete ${Name}`} icon={IconTrash} onClick={ask} />
    </>
  );
}

const columns: Column<Playbook>[] = [
  ...playbookColumns,
  {
    header: 'Actions',
    kind: 'actions',
    cell: (playbook) => !playbook.BuiltIn && <Actions playbook={playbook} />,
  },
];

export function PlaybooksPage() {
  const list = useList();
  const { Playbooks } = useSuspenseQuery(playbooksQuery).data;
  return (
    <>
      <PageHeader
        title="Playbooks"
        description="A range's editors run these from the Ansible Playbooks tab of any of its systems."
        actions={<UploadButton />}
      />
      <Stack>
        <SearchBox list={list} label="Search playbooks" />
        <DataTable
          label="Playbooks"
          columns={columns}
          rowKey={({ PlaybookId }) => PlaybookId}
          empty={<EmptyState icon={IconBook2} title="No playbooks yet" />}
          {...pageOf(Playbooks, list, textsOf)}
        />
      </Stack>
    </>
  );
}
