import { Anchor, Box, Button, FileButton, Group, Progress, Stack, Text } from '@mantine/core';
import { IconArrowUp, IconFile, IconFolder, IconFolderOpen, IconUpload } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { type DragEvent, useState } from 'react';
import { failureIn } from '../../../contract/client.ts';
import { toRequest } from '../../../contract/endpoint.ts';
import {
  downloadSystemFile,
  type FolderEntry,
  listSystemFiles,
  MAX_LISTED,
} from '../../../contract/ranges/systems/files.ts';
import { call } from '../../api/client.ts';
import { reportFailure } from '../../api/failures.ts';
import { Loaded } from '../../api/Loaded.tsx';
import { IconButton } from '../../ui/ActionButton.tsx';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { formatSize, formatTime } from '../../ui/format.ts';
import { MonoInput } from '../../ui/MonoInput.tsx';
import type { Target } from '../terminals/session.ts';
import { useUploads } from './uploads.ts';

const inside = (folder: string, name: string) => `${folder.replace(/\/$/, '')}/${name}`;
const parentOf = (folder: string) => folder.replace(/\/[^/]*\/?$/, '') || '/';

/** The browser streams a download to disk but hides why one failed, so the reply's head is looked at first. */
async function download(url: string) {
  const looked = new AbortController();
  const response = await fetch(url, { signal: looked.signal });
  if (!response.ok) throw await failureIn(response);
  looked.abort();
  Object.assign(document.createElement('a'), { href: url, download: '' }).click();
}

function columnsFor(target: Target, Folder: string, open: (folder: string) => void): Column<FolderEntry>[] {
  function choose({ Name, Kind }: FolderEntry) {
    if (Kind === 'folder') return open(inside(Folder, Name));
    const { url } = toRequest(downloadSystemFile, { ...target, Folder, FileName: Name });
    download(url).catch((error: unknown) => reportFailure(error, `Failed to download ${Name}`));
  }
  const nameOf = (entry: FolderEntry) => (
    <Group gap="xs" wrap="nowrap">
      {entry.Kind === 'folder' ? <IconFolder size={15} /> : <IconFile size={15} opacity={0.6} />}
      {entry.Kind === 'other' ? (
        entry.Name
      ) : (
        <Anchor
          component="button"
          c="inherit"
          truncate
          maw={380}
          aria-label={`${entry.Kind === 'folder' ? 'Open' : 'Download'} ${entry.Name}`}
          onClick={() => choose(entry)}
        >
          {entry.Name}
        </Anchor>
      )}
    </Group>
  );
  return [
    { header: 'Name', cell: nameOf },
    { header: 'Size', kind: 'number', cell: ({ Kind, Size }) => Kind === 'file' && formatSize(Size) },
    { header: 'Changed', width: 210, cell: ({ Modified }) => formatTime(Modified) },
  ];
}

/** A system's folders, to download from and to upload to. */
export function FileBrowser(target: Target) {
  const [asked, setAsked] = useState('.');
  const [typed, setTyped] = useState<string>();
  const query = useQuery({
    queryKey: [listSystemFiles.path, target, asked],
    queryFn: ({ signal }) => call(listSystemFiles, { ...target, Folder: asked }, { signal }),
    // Nothing announces that a system's files have changed.
    staleTime: 0,
  });
  const Folder = query.data?.Folder ?? asked;
  const { current, send, cancel } = useUploads();
  const busy = !query.data || current !== undefined;
  const upload = (files: File[]) => void send({ ...target, Folder }, files);

  function open(folder: string) {
    setAsked(folder || '.');
    setTyped(undefined);
  }
  function drop(event: DragEvent) {
    event.preventDefault();
    if (!busy) upload([...event.dataTransfer.files]);
  }

  return (
    <Stack gap="sm" onDragOver={(event) => event.preventDefault()} onDrop={drop}>
      <Group gap={6} wrap="nowrap">
        <IconButton
          label="Go up"
          icon={IconArrowUp}
          disabledReason={Folder === '/' ? 'This is the top' : undefined}
          onClick={() => open(parentOf(Folder))}
        />
        <MonoInput
          aria-label="Folder"
          size="xs"
          flex={1}
          value={typed ?? Folder}
          onChange={(event) => setTyped(event.currentTarget.value)}
          onKeyDown={(event) => event.key === 'Enter' && open(typed ?? Folder)}
        />
        {/* A new input for each upload, or choosing the same file again would not count as a change. */}
        <FileButton key={String(busy)} multiple onChange={upload}>
          {(props) => (
            <Button size="xs" leftSection={<IconUpload size={15} />} disabled={busy} {...props}>
              Upload
            </Button>
          )}
        </FileButton>
      </Group>
      {current && (
        <Group gap="sm" wrap="nowrap">
          <Text truncate>{current.name}</Text>
          <Progress flex={1} miw={120} aria-label={`Uploading ${current.name}`} value={current.share * 100} />
          <Button size="xs" variant="default" onClick={cancel}>
            Cancel
          </Button>
        </Group>
      )}
      <Box h="min(26rem, 55dvh)" style={{ overflowY: 'auto' }}>
        <Loaded query={query} failure="Failed to list the folder">
          {({ Entries }) => (
            <DataTable
              label="Files"
              columns={columnsFor(target, Folder, open)}
              rows={Entries}
              rowKey={({ Name }) => Name}
              empty={<EmptyState icon={IconFolderOpen} title="This folder is empty" />}
            />
          )}
        </Loaded>
      </Box>
      <Text c="dimmed" fz="xs">
        {query.data?.Truncated && `Only ${MAX_LISTED} entries are shown. `}
        Choose a file to download it. Drop files here to upload them.
      </Text>
    </Stack>
  );
}
