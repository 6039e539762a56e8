import { createFileRoute } from '@tanstack/react-router';
import { load } from '../../../../../../api/query.ts';
import { scriptsQuery } from '../../../../../../ranges/scripts/queries.ts';
import { ScriptEditorPage } from '../../../../../../ranges/scripts/ScriptEditorPage.tsx';

export const Route = createFileRoute('/_app/labs/$vpcId/settings/scripts/$instanceId')({
  loader: ({ params }) => load(scriptsQuery(params.vpcId)),
  component: ScriptEditorPage,
});
