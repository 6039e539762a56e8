import { createFileRoute } from '@tanstack/react-router';
import { CredentialsPage } from '../../../../../../ranges/credentials/CredentialsPage.tsx';
import { requireRange } from '../../../../../../ranges/lifecycle/queries.ts';

export const Route = createFileRoute('/_app/labs/$vpcId/systems/$instanceId/credentials')({
  beforeLoad: requireRange((range) => range.abilities.canView),
  component: CredentialsPage,
});
