import { createFileRoute } from '@tanstack/react-router';
import { AnnouncementsPage } from '../../../../../exercises/injects/Announcements.tsx';

export const Route = createFileRoute('/_app/events/p/$eventId/announcements')({
  component: AnnouncementsPage,
});
