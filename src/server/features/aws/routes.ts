import * as api from '../../../contract/aws/endpoints.ts';
import { type Feature, handle } from '../../platform/http/routes.ts';
import { schedule } from '../../platform/jobs.ts';
import { accountOf, presentAccount } from './account.ts';
import { assertTemplatesUnused, forgetAccount, setRegions } from './forget.ts';
import * as setup from './setup.ts';
import { listOrphans, removeOrphans } from './sweep.ts';
import { fetchLatePasswords } from './windows-passwords.ts';

// A copy can take longer than a job may, so the job only sets it going.
const resumeCopies = schedule('resume-disk-copies', '* * * * *', ({ diskCopier }) => {
  void diskCopier.resume();
  return Promise.resolve();
});

export const aws: Feature = {
  jobs: [resumeCopies, schedule('fetch-windows-passwords', '* * * * *', fetchLatePasswords)],
  routes: [
    handle(api.getAws, async (services, { actor }) => {
      const account = await accountOf(services.db, actor.organisationId);
      if (account) return { Account: await presentAccount(services, account) };
      const waiting = await setup.setupOf(services, actor.organisationId);
      return { Setup: waiting && (await setup.presentSetup(services, waiting)) };
    }),

    handle(api.beginAwsSetup, setup.beginSetup),
    handle(api.cancelAwsSetup, setup.cancelSetup),
    handle(api.getRoleTemplate, setup.roleTemplate),
    handle(api.connectRole, setup.connectRole),
    handle(api.reportStack, setup.reportStack),
    handle(api.connectOwnAccount, setup.connectOwnAccount),

    handle(api.setAwsRegions, setRegions),
    handle(api.forgetAws, async (services, { actor, input }) => {
      await assertTemplatesUnused(services, actor.organisationId, input.Abandon);
      return forgetAccount(services, actor.organisationId, input.Abandon);
    }),

    handle(api.listOrphans, listOrphans),
    handle(api.removeOrphans, removeOrphans),
  ],
};
