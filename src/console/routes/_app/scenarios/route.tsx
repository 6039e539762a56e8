import { createFileRoute } from '@tanstack/react-router';
import { requireAbility } from '../../../api/user.ts';

export const Route = createFileRoute('/_app/scenarios')({
  beforeLoad: requireAbility('canViewTeamSimScenarios'),
});
