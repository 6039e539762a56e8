import { Button, Group, Stack, Text } from '@mantine/core';
import { getHotkeyHandler } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import { useDeferredValue, useState } from 'react';
import { getMarkdownUploadUrl } from '../../../contract/ranges/documents/endpoints.ts';
import { type DocumentAccess, STARTER_ID } from '../../../contract/ranges/documents/entities.ts';
import { call, hasCode, queryClient } from '../../api/client.ts';
import { reportFailure } from '../../api/failures.ts';
import { upload } from '../../api/upload.ts';
import { Panel } from '../../ui/Panel.tsx';
import { toast } from '../../ui/toast.ts';
import { askToDiscard, useUnsavedWork } from '../../ui/unsaved-work.ts';
import { EditConflict } from './EditConflict.tsx';
import { MarkdownView } from './markdown/MarkdownView.tsx';
import { documentsQuery, markdownQuery } from './queries.ts';
import { useShelf } from './shelf.ts';
import classes from './Readme.module.css';

export interface Revision {
  id: string;
  text: string;
}

interface Props {
  view: DocumentAccess;
  from: Revision;
  /** What the server has now. Absent if the document has been deleted. */
  latestId: string | undefined;
  onClose: () => void;
}

export function ReadmeEditor({ view, from, latestId, onClose }: Props) {
  const { owner, wording } = useShelf();
  const [text, setText] = useState(from.text);
  const previewed = useDeferredValue(text);
  const dirty = text !== from.text;
  useUnsavedWork(() => dirty);

  const save = useMutation({
    async mutationFn(replaces: string) {
      try {
        const { UrlData, ID } = await call(getMarkdownUploadUrl, { ...owner, view, replaces });
        await upload(UrlData, new Blob([text]));
        queryClient.setQueryData(markdownQuery(owner, ID).queryKey, text);
      } finally {
        await queryClient.invalidateQueries({ queryKey: documentsQuery(owner).queryKey });
      }
    },
    onSuccess() {
      toast.success(`Saved the ${wording[view]}`);
      onClose();
    },
    onError(error) {
      if (!hasCode(error, 'conflict')) reportFailure(error, 'Failed to update markdown');
    },
  });
  const outdated = latestId !== from.id && !save.isPending;
  const submit = () => !outdated && !save.isPending && save.mutate(from.id);

  return (
    <Stack gap="sm">
      {outdated && (
        <EditConflict theirId={latestId} onOverwrite={() => save.mutate(latestId ?? STARTER_ID)} />
      )}
      <Panel flush>
        <div className={classes.editor}>
          <textarea
            aria-label={`${wording[view]} in Markdown`}
            className={classes.source}
            value={text}
            readOnly={save.isPending}
            spellCheck={false}
            ref={focusOnce}
            onChange={(event) => setText(event.currentTarget.value)}
            onKeyDown={getHotkeyHandler([['mod+S', submit]])}
          />
          <section aria-label="Preview" className={classes.preview}>
            <MarkdownView text={previewed} />
          </section>
        </div>
      </Panel>
      <Group gap="xs">
        <Text c="dimmed" size="xs" flex={1}>
          Show an uploaded image with <code>![Map](map.png)</code> and a video with{' '}
          <code>@[youtube](id)</code> or <code>@[source-mp4](demo.mp4)</code>.
        </Text>
        <Button variant="default" onClick={() => (!dirty || askToDiscard()) && onClose()}>
          Cancel
        </Button>
        <Button loading={save.isPending} disabled={outdated} onClick={submit}>
          Save
        </Button>
      </Group>
    </Stack>
  );
}

function focusOnce(element: HTMLElement | null) {
  element?.focus();
}
