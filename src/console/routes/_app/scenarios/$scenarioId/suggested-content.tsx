import { createFileRoute, redirect } from '@tanstack/react-router';
import { SuggestedContentPage } from '../../../../exercises/scenarios/SuggestedContentPage.tsx';
import { suggestsLabs } from '../../../../exercises/scenarios/suggests-labs.ts';

export const Route = createFileRoute('/_app/scenarios/$scenarioId/suggested-content')({
  beforeLoad({ context, params }) {
    if (!suggestsLabs(context.user))
      throw redirect({ to: '/scenarios/$scenarioId/settings', params, replace: true });
  },
  component: SuggestedContentPage,
});
