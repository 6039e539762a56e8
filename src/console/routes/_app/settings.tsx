import { createFileRoute } from '@tanstack/react-router';
import { load } from '../../api/query.ts';
import { requireAbility } from '../../api/user.ts';
import { SettingsPage } from '../../pages/settings/SettingsPage.tsx';
import { accountQuery } from '../../people/account/queries.ts';

export const Route = createFileRoute('/_app/settings')({
  beforeLoad: requireAbility('canViewSettings'),
  loader: () => load(accountQuery),
  component: SettingsPage,
});
