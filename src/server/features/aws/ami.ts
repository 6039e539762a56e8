import { amiFormatProblem } from '../../../contract/aws/ami.ts';
import { ApiError } from '../../../contract/errors.ts';
import { MAX_DISK_GB } from '../../../contract/systems/specs.ts';
import type { AwsPlace } from '../../../engine/aws-gateway.ts';
import { HostUnavailableError } from '../../../engine/provider.ts';
import { messageOf } from '../../../os/errors.ts';
import type { Actor } from '../../access/actor.ts';
import type { Services } from '../../platform/services.ts';
import { assertMayBringImages } from '../oci-images/reference.ts';

type Verdict = { problem: string } | { problem?: undefined; os: string; diskGb: number };

/** When AWS cannot be asked, the AMI is neither valid nor invalid. */
async function checkAmi({ aws }: Services, place: AwsPlace, id: string): Promise<Verdict> {
  const problem = amiFormatProblem(id);
  if (problem) return { problem };
  try {
    const { name, windows, diskGb } = await (await aws.gateway()).describeAmi(id, place, aws.signal);
    if (diskGb > MAX_DISK_GB)
      return { problem: `Its disk of ${diskGb} GB is over the limit of ${MAX_DISK_GB}` };
    return { os: `${windows ? 'Windows' : 'Linux'} (${name})`, diskGb };
  } catch (error) {
    if (error instanceof HostUnavailableError)
      throw new ApiError('hosting_unavailable', 'AMI could not be verified');
    return { problem: messageOf(error) };
  }
}

export async function validateAmi(services: Services, place: AwsPlace, id: string) {
  const verdict = await checkAmi(services, place, id);
  if (verdict.problem !== undefined) return { IsValid: false, ValidationMessage: verdict.problem };
  const { os: OS, diskGb: DiskSize } = verdict;
  return { IsValid: true, ValidationMessage: `${OS}, with a disk of ${DiskSize} GB`, OS, DiskSize };
}

/** What a system added from a custom AMI starts with. */
export async function amiSource(services: Services, place: AwsPlace, actor: Actor, id: string) {
  assertMayBringImages(actor);
  const verdict = await checkAmi(services, place, id);
  if (verdict.problem !== undefined)
    throw ApiError.onField('ImageAmi', `AMI is not valid. ${verdict.problem}`);
  return { leastGb: verdict.diskGb, columns: { kind: 'vm' as const, imageId: id, os: verdict.os } };
}
