import { createFileRoute } from '@tanstack/react-router';
import { load } from '../../../api/query.ts';
import { scenariosQuery } from '../../../exercises/scenarios/queries.ts';
import { ScenariosPage } from '../../../pages/scenarios/ScenariosPage.tsx';

export const Route = createFileRoute('/_app/scenarios/')({
  loader: () => load(scenariosQuery),
  component: ScenariosPage,
});
