import { Button, Text } from '@mantine/core';
import { IconPencil } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Navigate } from '@tanstack/react-router';
import type { Ref } from 'react';
import type { DocumentAccess } from '../../../contract/ranges/documents/entities.ts';
import { Loaded } from '../../api/Loaded.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { useEditing } from './editing.ts';
import { MarkdownView } from './markdown/MarkdownView.tsx';
import { markdownQuery } from './queries.ts';
import { ReadmeEditor, type Revision } from './ReadmeEditor.tsx';
import { toPage, useShelf } from './shelf.ts';
import classes from './Readme.module.css';

function Reader({
  id,
  view,
  opener,
  onEdit,
}: {
  id: string;
  view: DocumentAccess;
  opener: Ref<HTMLButtonElement>;
  onEdit: (from: Revision) => void;
}) {
  const { owner, wording, abilities } = useShelf();
  const query = useQuery({ ...markdownQuery(owner, id), placeholderData: keepPreviousData });
  return (
    <Loaded query={query} failure="Failed to download file">
      {(text) => (
        <Panel flush>
          {abilities.canEdit && (
            <div className={classes.edit}>
              <Button
                ref={opener}
                variant="default"
                leftSection={<IconPencil size={15} />}
                loading={query.isPlaceholderData}
                onClick={() => onEdit({ id, text })}
              >
                Edit
              </Button>
            </div>
          )}
          <article aria-label={wording[view]} className={classes.page}>
            {view === 'admin' && abilities.canViewAdminFiles && (
              <Text c="dimmed" mb="md">
                {wording.adminReaders}
              </Text>
            )}
            <MarkdownView text={text} />
          </article>
        </Panel>
      )}
    </Loaded>
  );
}

export function ReadmePage({ view }: { view: DocumentAccess }) {
  const { Markdown } = useShelf();
  const { editing, edit, close, opener } = useEditing<Revision>();
  const latest = view === 'admin' ? Markdown.Admin : Markdown.Student;

  // An open editor stays, even when someone else deletes the document under it.
  if (editing) return <ReadmeEditor view={view} from={editing} latestId={latest?.ID} onClose={close} />;
  if (!latest) return <Navigate {...toPage('markdown')} replace />;
  return <Reader id={latest.ID} view={view} opener={opener} onEdit={edit} />;
}
