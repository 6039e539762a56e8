import { ApiError } from '../../../contract/errors.ts';
import * as api from '../../../contract/hosts/aws/endpoints.ts';
import type { AwsGateway } from '../../../engine/aws-gateway.ts';
import type { Provider } from '../../../engine/provider.ts';
import { type ExerciseServices, handle, schedule } from '../../exercises/services.ts';
import { accountOf, presentAccount } from '../../hosts/aws/account.ts';
import { createAwsHosts } from '../../hosts/aws/hosts.ts';
import * as setup from '../../hosts/aws/setup.ts';
import type { Feature } from '../../platform/http/routes.ts';
import { createDiskCopier, fetchingDisks } from '../../ranges/saved-disks/disk-copies.ts';
import { fetchingPasswords, fetchLatePasswords } from '../../ranges/systems/windows-passwords.ts';
import { assertTemplatesUnused, forgetAccount, setRegions } from './forget.ts';
import { listOrphans, removeOrphans } from './sweep.ts';

// A copy can take longer than a job may, so the job only sets it going.
const resumeCopies = schedule('resume-disk-copies', '* * * * *', ({ diskCopier }) => {
  void diskCopier.resume();
  return Promise.resolve();
});

export const awsAccounts: Feature<ExerciseServices> = {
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

/** `loadGateway` is not called until an account is connected, or someone sets about it. */
export async function startAws(
  needs: Pick<ExerciseServices, 'db' | 'secrets' | 'changes' | 'log'>,
  providers: Map<string, Provider>,
  loadGateway: () => Promise<AwsGateway> = noGateway,
): Promise<Pick<ExerciseServices, 'aws' | 'diskCopier'>> {
  const equip = (provider: Provider): Provider =>
    fetchingPasswords(fetchingDisks(provider, diskCopier), needs);
  const aws = createAwsHosts({ ...needs, providers, loadGateway, equip });
  const diskCopier = createDiskCopier({ ...needs, aws, providers });
  await aws.sync();
  return { aws, diskCopier };
}

const noGateway = () =>
  Promise.reject(new ApiError('hosting_unavailable', 'This server was started without AWS'));
