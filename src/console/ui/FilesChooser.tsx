import { Button, FileButton, Group, Text } from '@mantine/core';
import { IconFile, IconFolder } from '@tabler/icons-react';
import { useRef, useState } from 'react';
import { counted } from '../../contract/text.ts';
import { toast } from './toast.ts';

export const pathOf = (file: File) => file.webkitRelativePath || file.name;

interface Props {
  /** Shown until something is chosen. */
  hint: string;
  /** Takes several files, or a folder. */
  many?: boolean;
  /** What it throws is shown as a toast. */
  onChoose: (files: [File, ...File[]]) => Promise<void> | void;
}

export function FilesChooser({ hint, many = false, onChoose }: Props) {
  const [chosen, setChosen] = useState<string>();
  const [resetFile, resetFolder] = [useRef<() => void>(null), useRef<() => void>(null)];

  async function choose(given: File | File[] | null) {
    const [first, ...others] = [given ?? []].flat().filter((file) => !/(^|\/)\.git\//.test(pathOf(file)));
    // So that a file can be chosen again once it has been mended.
    for (const reset of [resetFile, resetFolder]) reset.current?.();
    if (!first) return;
    try {
      await onChoose([first, ...others]);
      const top = pathOf(first).split('/')[0];
      setChosen(others.length === 0 ? first.name : `${top}, ${counted(others.length + 1, 'file')}`);
    } catch (error) {
      toast.error(error instanceof Error ? error.message : 'Failed to read the files');
    }
  }

  const folderInput = { 'aria-label': 'Folder', webkitdirectory: '' };
  return (
    <Group gap="xs">
      <FileButton
        multiple={many}
        resetRef={resetFile}
        onChange={(given) => void choose(given)}
        inputProps={{ 'aria-label': 'File' }}
      >
        {(props) => (
          <Button variant="default" leftSection={<IconFile size={15} />} {...props}>
            Choose a file
          </Button>
        )}
      </FileButton>
      {many && (
        <FileButton
          multiple
          resetRef={resetFolder}
          onChange={(given) => void choose(given)}
          inputProps={folderInput}
        >
          {(props) => (
            <Button variant="default" leftSection={<IconFolder size={15} />} {...props}>
              Choose a folder
            </Button>
          )}
        </FileButton>
      )}
      <Text c="dimmed" ff={chosen && 'monospace'} truncate>
        {chosen ?? hint}
      </Text>
    </Group>
  );
}
