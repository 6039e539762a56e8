import { useQuery } from '@tanstack/react-query';
import { counted } from '../../../contract/text.ts';
import { ButtonLink } from '../../ui/links.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { useEvent } from '../events/queries.ts';
import { submissionsQuery } from './queries.ts';

/** Tells a manager that teams have passed dynamic flags to each other. */
export function SharedFlagsNotice() {
  const eventId = useEvent().EventId;
  const { data } = useQuery(submissionsQuery({ eventId, result: 'shared', pageSize: 1 }));
  const latest = data?.Submissions[0];
  if (!data || !latest) return null;
  const review = (
    <ButtonLink
      to="/events/a/$eventId/submissions"
      params={{ eventId }}
      search={{ result: 'shared' }}
      variant="default"
      size="xs"
    >
      Review
    </ButtonLink>
  );
  return (
    <Notice
      tone="warning"
      title={`${counted(data.pagination.total, 'submission')} of another team's flag`}
      action={review}
    >
      Most recently, {latest.TeamName} submitted the flag of {latest.OwnerName ?? 'a deleted team'}. It scored
      nothing.
    </Notice>
  );
}
