import { createFileRoute } from '@tanstack/react-router';
import { requireRange } from '../../../../../ranges/lifecycle/queries.ts';
import { SettingsLayout } from '../../../../../ranges/lifecycle/SettingsLayout.tsx';

export const Route = createFileRoute('/_app/labs/$vpcId/settings')({
  beforeLoad: requireRange((range) => range.abilities.canEdit),
  component: SettingsLayout,
});
