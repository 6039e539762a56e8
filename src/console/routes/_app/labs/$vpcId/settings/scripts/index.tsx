import { createFileRoute } from '@tanstack/react-router';
import { load } from '../../../../../../api/query.ts';
import { scriptsQuery } from '../../../../../../ranges/scripts/queries.ts';
import { ScriptsPage } from '../../../../../../ranges/scripts/ScriptsPage.tsx';

export const Route = createFileRoute('/_app/labs/$vpcId/settings/scripts/')({
  loader: ({ params }) => load(scriptsQuery(params.vpcId)),
  component: ScriptsPage,
});
