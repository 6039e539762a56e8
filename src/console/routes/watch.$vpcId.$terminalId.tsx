import { createFileRoute } from '@tanstack/react-router';
import { z } from 'zod';
import { requireUser } from '../api/user.ts';
import { loadWatched } from '../connect/terminals/queries.ts';
import { WatchPage } from '../connect/terminals/WatchPage.tsx';

export const Route = createFileRoute('/watch/$vpcId/$terminalId')({
  validateSearch: z.object({ join: z.boolean().optional().catch(undefined) }),
  beforeLoad: requireUser,
  loader: ({ params }) => loadWatched(params.vpcId, params.terminalId),
  // Read once: the page goes on naming a terminal after it has closed.
  staleTime: Infinity,
  component: WatchPage,
});
