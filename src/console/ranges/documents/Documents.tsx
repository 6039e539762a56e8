import { Group } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Navigate, useParams } from '@tanstack/react-router';
import { type DocumentScope, STARTER_ID } from '../../../contract/ranges/documents/entities.ts';
import { Loaded } from '../../api/Loaded.tsx';
import { RoutedTabs, Tab } from '../../ui/RoutedTabs.tsx';
import { AdminReadmeSwitch } from './AdminReadmeSwitch.tsx';
import { FilesPage } from './FilesPage.tsx';
import { documentsQuery } from './queries.ts';
import { ReadmePage } from './ReadmePage.tsx';
import { ShelfContext, toPage, useShelf } from './shelf.ts';
import { UploadPage } from './UploadPage.tsx';
import { README_WORDING, type Wording } from './wording.ts';

function CurrentPage() {
  const { Markdown, Documents: files, abilities } = useShelf();
  const { _splat: page } = useParams({ strict: false });

  if (page === 'markdown') return <ReadmePage key={page} view="student" />;
  if (page === 'admarkdown') return <ReadmePage key={page} view="admin" />;
  if (page === 'files') return <FilesPage />;
  if (page === 'files/upload' && abilities.canEdit) return <UploadPage />;
  const onlyFiles = Markdown.Student.ID === STARTER_ID && files.length > 0;
  return <Navigate {...toPage(onlyFiles ? 'files' : 'markdown')} replace />;
}

/** The readmes and files of any owner. Show it from a splat route, `docs.$.tsx`: it has pages of its own. */
export function Documents({ owner, wording = README_WORDING }: { owner: DocumentScope; wording?: Wording }) {
  const query = useQuery(documentsQuery(owner));
  return (
    <Loaded query={query} failure="Failed to load documents">
      {(documents) => (
        <ShelfContext value={{ ...documents, owner, wording }}>
          <Group justify="space-between" align="flex-start" gap={0}>
            <RoutedTabs label="Documents" nested>
              <Tab {...toPage('markdown')}>{wording.student}</Tab>
              {documents.Markdown.Admin && <Tab {...toPage('admarkdown')}>{wording.admin}</Tab>}
              <Tab {...toPage('files')}>Files</Tab>
            </RoutedTabs>
            {documents.abilities.canEdit && <AdminReadmeSwitch />}
          </Group>
          <CurrentPage />
        </ShelfContext>
      )}
    </Loaded>
  );
}
