import { ApiError } from '../../../contract/errors.ts';
import type { AwsGateway } from '../../../engine/aws-gateway.ts';
import type { Provider } from '../../../engine/provider.ts';
import type { ExerciseServices } from '../../exercises/services.ts';
import { createAwsHosts } from '../../hosts/aws/hosts.ts';
import { createDiskCopier, fetchingDisks } from '../../ranges/saved-disks/disk-copies.ts';
import { fetchingPasswords } from '../../ranges/systems/windows-passwords.ts';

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
