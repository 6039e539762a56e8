import { createFileRoute } from '@tanstack/react-router';
import { requireRange } from '../../../../ranges/lifecycle/queries.ts';
import { NetworkPage } from '../../../../ranges/network/NetworkPage.tsx';
import { questionSearch } from '../../../../ranges/network/question.ts';

export const Route = createFileRoute('/_app/labs/$vpcId/network')({
  validateSearch: questionSearch,
  beforeLoad: requireRange((range) => range.abilities.canView),
  component: NetworkPage,
});
