import { createFileRoute } from '@tanstack/react-router';
import { load } from '../../../../../../../api/query.ts';
import { CatalogPage } from '../../../../../../../ranges/playbooks/CatalogPage.tsx';
import { playbooksQuery } from '../../../../../../../ranges/playbooks/queries.ts';

export const Route = createFileRoute('/_app/labs/$vpcId/systems/$instanceId/playbooks/catalog')({
  loader: () => load(playbooksQuery),
  component: CatalogPage,
});
