import { createFileRoute } from '@tanstack/react-router';
import { RangeScoringPage } from '../../../../exercises/team-ranges/RangeScoringPage.tsx';
import { requireRange } from '../../../../ranges/lifecycle/queries.ts';

export const Route = createFileRoute('/_app/labs/$vpcId/scoring')({
  beforeLoad: requireRange((range) => range.Scoring === true),
  component: RangeScoringPage,
});
