import { z } from 'zod';
import * as api from '../../../contract/auth/sso.ts';
import { ApiError } from '../../../contract/errors.ts';
import { type Feature, handle, handleRaw } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { askParent, parentUnavailable } from '../auth/parent-api.ts';
import { finish, start } from './flow.ts';
import { vouchForKeyHolders } from './vouch.ts';

function assertProvider({ config }: Services) {
  if (!config.oidcIssuer) throw new ApiError('wrong_state', 'Single sign-on is not set up');
}

const parentLabs = z.object({
  labs: z.array(z.object({ id: z.union([z.string(), z.number()]).transform(String), title: z.string() })),
});

export const sso: Feature = {
  jobs: [vouchForKeyHolders],
  routes: [
    handleRaw(api.startSso, async (services, { input }, reply) => {
      assertProvider(services);
      return reply.redirect(await start(services, reply, input));
    }),

    handleRaw(api.finishSso, async (services, { input }, reply) => {
      assertProvider(services);
      return reply.redirect(await finish(services, reply, input.state));
    }),

    handle(api.searchParentLabs, async (services, { input }) => {
      const { parentLabsUrl } = services.config;
      if (!parentLabsUrl) throw new ApiError('wrong_state', 'No parent platform offers labs');
      const url = new URL(parentLabsUrl);
      url.searchParams.set('query', input.query);
      const found = await askParent(services, url, parentLabs);
      if (!found) throw parentUnavailable();
      return found;
    }),
  ],
};
