import { Box } from '@mantine/core';
import { useQueries, useQuery } from '@tanstack/react-query';
import { useParams } from '@tanstack/react-router';
import { isWrittenDebrief } from '../../../contract/ranges/documents/starters.ts';
import { documentsQuery, markdownQuery } from '../../ranges/documents/queries.ts';
import { ButtonLink } from '../../ui/links.tsx';
import { Notice } from '../../ui/Notice.tsx';

/** Points to the debrief, if one has been written, from every other page of an event that has ended. */
export function DebriefNotice({ eventId }: { eventId: string }) {
  const { Admin, Student } = useQuery(documentsQuery({ eventId })).data?.Markdown ?? {};
  const readmes = Admin && Student ? [Admin, Student] : [];
  const [debrief, brief] = useQueries({
    queries: readmes.map(({ ID }) => markdownQuery({ eventId }, ID)),
  }).map(({ data }) => data);
  const { _splat: page } = useParams({ strict: false });
  if (!debrief || brief === undefined || !isWrittenDebrief(debrief, brief) || page === 'admarkdown')
    return null;

  const read = (
    <ButtonLink
      to="/events/p/$eventId/docs/$"
      params={{ eventId, _splat: 'admarkdown' }}
      variant="default"
      size="xs"
    >
      Read the debrief
    </ButtonLink>
  );
  return (
    <Box mb="md">
      <Notice tone="info" action={read}>
        The debrief is ready.
      </Notice>
    </Box>
  );
}
