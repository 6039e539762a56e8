import { createFileRoute } from '@tanstack/react-router';
import { GeneralSettingsPage } from '../../../../../pages/ranges/GeneralSettingsPage.tsx';

export const Route = createFileRoute('/_app/labs/$vpcId/settings/general')({
  component: GeneralSettingsPage,
});
