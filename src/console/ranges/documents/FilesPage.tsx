import { Checkbox, Group, Stack, Text } from '@mantine/core';
import { IconDownload, IconFiles, IconTrash, IconUpload } from '@tabler/icons-react';
import { deleteFile, setFileAccess } from '../../../contract/ranges/documents/endpoints.ts';
import type { DocumentFile } from '../../../contract/ranges/documents/entities.ts';
import { useAction } from '../../api/action.ts';
import { IconButton } from '../../ui/ActionButton.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { formatSize } from '../../ui/format.ts';
import { ButtonLink } from '../../ui/links.tsx';
import { pageOf, useList } from '../../ui/list.ts';
import { SearchBox } from '../../ui/SearchBox.tsx';
import { downloadFile } from './download.ts';
import { toPage, useShelf } from './shelf.ts';

function StudentAccess({ file }: { file: DocumentFile }) {
  const { owner, abilities } = useShelf();
  const change = useAction(setFileAccess, { failure: 'Failed to save changes' });
  const shared = (change.isPending ? change.variables.access : file.Access) === 'student';
  if (!abilities.canEdit) return shared ? 'Yes' : 'No';
  return (
    <Checkbox
      size="xs"
      aria-label={`Student access to ${file.Name}`}
      checked={shared}
      onChange={() => change.mutate({ ...owner, id: file.ID, access: shared ? 'admin' : 'student' })}
    />
  );
}

function FileActions({ file }: { file: DocumentFile }) {
  const { owner, abilities } = useShelf();
  const remove = useAction(deleteFile, { failure: 'Failed to delete file', success: `Deleted ${file.Name}` });
  const askToDelete = () =>
    confirm({
      title: `Delete ${file.Name}?`,
      message: 'It cannot be brought back.',
      confirmLabel: 'Delete',
      danger: true,
      onConfirm: () => remove.mutateAsync({ ...owner, id: file.ID }),
    });
  return (
    <>
      <IconButton
        label={`Download ${file.Name}`}
        icon={IconDownload}
        onClick={() => void downloadFile(owner, file.ID)}
      />
      {abilities.canEdit && (
        <IconButton label={`Delete ${file.Name}`} icon={IconTrash} onClick={askToDelete} />
      )}
    </>
  );
}

const columns: Column<DocumentFile>[] = [
  {
    header: 'Name',
    cell: ({ Name, FileName, Description }) => (
      <>
        <Text fw={500}>
          <bdi>{Name}</bdi>
        </Text>
        {Description && (
          <Text c="dimmed">
            <bdi>{Description}</bdi>
          </Text>
        )}
        {FileName !== Name && (
          <Text c="dimmed" ff="monospace" size="xs">
            <bdi>{FileName}</bdi>
          </Text>
        )}
      </>
    ),
  },
  { header: 'Size', kind: 'number', width: 90, cell: (file) => formatSize(file.Size) },
  { header: 'Student', width: 90, cell: (file) => <StudentAccess file={file} /> },
  { header: 'Actions', kind: 'actions', width: 56, cell: (file) => <FileActions file={file} /> },
];

export function FilesPage() {
  const { Documents: files, abilities } = useShelf();
  const list = useList();
  const uploadButton = abilities.canEdit && (
    <ButtonLink {...toPage('files/upload')} leftSection={<IconUpload size={15} />}>
      Upload file
    </ButtonLink>
  );

  return (
    <Stack gap="sm">
      {files.length > 0 && (
        <Group justify="space-between">
          <SearchBox list={list} label="Search files" />
          {uploadButton}
        </Group>
      )}
      <DataTable
        label="Files"
        columns={columns.filter(({ header }) => header !== 'Student' || abilities.canViewAdminFiles)}
        rowKey={(file) => file.ID}
        {...pageOf(files, list, (file) => [file.Name, file.FileName, file.Description])}
        empty={
          <EmptyState icon={IconFiles} title="No files yet" action={uploadButton}>
            {abilities.canEdit
              ? 'Keep handouts, captures and tools here, and choose which of them students get.'
              : 'Files that are shared with you will appear here.'}
          </EmptyState>
        }
      />
    </Stack>
  );
}
