import { createFileRoute, redirect } from '@tanstack/react-router';
import { load } from '../api/query.ts';
import { signInOptionsQuery } from '../api/user.ts';
import { SetupPage } from '../people/auth/SetupPage.tsx';

export const Route = createFileRoute('/setup')({
  async loader() {
    const { setupRequired } = await load(signInOptionsQuery);
    if (!setupRequired) throw redirect({ to: '/labs', replace: true });
  },
  component: SetupPage,
});
