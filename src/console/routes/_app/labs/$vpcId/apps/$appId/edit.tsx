import { createFileRoute } from '@tanstack/react-router';
import { EditAppPage } from '../../../../../../ranges/apps/AppFormPage.tsx';
import { requireRange } from '../../../../../../ranges/lifecycle/queries.ts';

export const Route = createFileRoute('/_app/labs/$vpcId/apps/$appId/edit')({
  beforeLoad: ({ params }) => requireRange((range) => range.abilities.canEdit)({ params }),
  component: EditAppPage,
});
