import { createFileRoute, redirect } from '@tanstack/react-router';
import { ssoAddress } from '../../contract/people/auth/sso.ts';
import { browserKey } from '../api/browser-key.ts';
import { load } from '../api/query.ts';
import { signInOptionsQuery } from '../api/user.ts';
import { SignInPage } from '../people/auth/SignInPage.tsx';
import { signInSearch } from '../people/auth/steps.ts';

export const Route = createFileRoute('/signin')({
  validateSearch: signInSearch,
  async beforeLoad({ search }) {
    const { Platform } = await load(signInOptionsQuery);
    if (Platform === 'parent' && !search.failure)
      throw redirect({
        href: location.origin + ssoAddress(search.returnTo, browserKey()),
        replace: true,
        reloadDocument: true,
      });
  },
  component: SignInPage,
});
