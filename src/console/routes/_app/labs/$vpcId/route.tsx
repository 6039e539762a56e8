import { createFileRoute } from '@tanstack/react-router';
import { load } from '../../../../api/query.ts';
import { hostingQuery } from '../../../../hosts/hosting/queries.ts';
import { loadRange } from '../../../../ranges/lifecycle/queries.ts';
import { RangeLayout } from '../../../../ranges/lifecycle/RangeLayout.tsx';

export const Route = createFileRoute('/_app/labs/$vpcId')({
  loader: async ({ params }) => (await Promise.all([loadRange(params.vpcId), load(hostingQuery)]))[0],
  component: RangeLayout,
});
