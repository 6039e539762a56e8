import { Box, Button, Stack } from '@mantine/core';
import { useLocalStorage } from '@mantine/hooks';
import { IconSpeakerphone } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { lazy, Suspense } from 'react';
import { Loaded } from '../../api/Loaded.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { Time } from '../../ui/Time.tsx';
import { useEvent } from '../events/queries.ts';
import { announcementsQuery } from './queries.ts';

const Markdown = lazy(async () => ({
  default: (await import('../scoring/TaskDescription.tsx')).TaskDescription,
}));

const Message = ({ text }: { text: string }) => (
  <Suspense fallback={text}>
    <Markdown text={text} />
  </Suspense>
);

const SHOWN_AT_ONCE = 3;

/** The newest announcements stay above every tab, until they are dismissed in this browser. */
export function NewAnnouncements() {
  const { EventId } = useEvent();
  const all = useQuery(announcementsQuery(EventId)).data?.Announcements ?? [];
  const [dismissed, setDismissed] = useLocalStorage<string[]>({
    key: `announcements:${EventId}`,
    defaultValue: [],
    getInitialValueInEffect: false,
  });
  const unread = all.filter(({ InjectId }) => !dismissed.includes(InjectId)).slice(0, SHOWN_AT_ONCE);
  return (
    <div role="log" aria-label="New announcements">
      {unread.map(({ InjectId, Name, Text }) => (
        <Box key={InjectId} mb="md">
          <Notice
            tone="info"
            title={Name}
            action={
              <Button variant="default" size="xs" onClick={() => setDismissed([...dismissed, InjectId])}>
                Dismiss
              </Button>
            }
          >
            <Message text={Text} />
          </Notice>
        </Box>
      ))}
    </div>
  );
}

const NONE = (
  <Panel>
    <EmptyState icon={IconSpeakerphone} title="Nothing has been announced" />
  </Panel>
);

export function AnnouncementsPage() {
  return (
    <Loaded query={useQuery(announcementsQuery(useEvent().EventId))} failure="Failed to load announcements">
      {({ Announcements }) => (
        <Stack gap="sm">
          {Announcements.length === 0 && NONE}
          {Announcements.map(({ InjectId, Name, Text, Time: at }) => (
            <Panel key={InjectId} title={Name} description={<Time at={at} />}>
              <Message text={Text} />
            </Panel>
          ))}
        </Stack>
      )}
    </Loaded>
  );
}
