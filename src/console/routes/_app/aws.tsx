import { createFileRoute } from '@tanstack/react-router';
import { load } from '../../api/query.ts';
import { hostingQuery } from '../../hosts/hosting/queries.ts';
import { HostingPage } from '../../pages/settings/HostingPage.tsx';

export const Route = createFileRoute('/_app/aws')({
  loader: () => load(hostingQuery),
  component: HostingPage,
});
