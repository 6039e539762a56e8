import { createFileRoute, redirect } from '@tanstack/react-router';
import { loadRange } from '../../../../ranges/lifecycle/queries.ts';

export const Route = createFileRoute('/_app/labs/$vpcId/')({
  async beforeLoad({ params }) {
    const { Systems } = await loadRange(params.vpcId);
    throw redirect({
      to: Systems.length > 0 ? '/labs/$vpcId/systems' : '/labs/$vpcId/docs/$',
      params,
      replace: true,
    });
  },
});
