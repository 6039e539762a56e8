import { ApiError, rejectProblems } from '../../../contract/errors.ts';
import { amiFormatProblem } from '../../../contract/hosts/aws/ami.ts';
import { imageReferenceProblem } from '../../../contract/ranges/images/reference.ts';
import { MAX_DISK_GB } from '../../../contract/ranges/systems/specs.ts';
import { capabilityOf, HostUnavailableError, type Provider } from '../../../engine/provider.ts';
import { messageOf } from '../../../os/errors.ts';
import { type Actor, globalAbilitiesOf } from '../../platform/access/policy.ts';
import type { Tx } from '../../platform/database/database.ts';
import { newId } from '../../platform/ids.ts';
import { storageProblem } from '../saved-disks/storage.ts';
import type { RangeServices } from '../services.ts';

/** The `ImageId` of every system that runs an OCI image. Its layers are read-only, and take none of its disk. */
export const OCI_IMAGE = { imageId: 'oci', leastGb: 1 };

const CHECK_LIMIT_MS = 30_000;

export async function referenceProblem(provider: Provider, reference: string) {
  return (
    imageReferenceProblem(reference) ??
    capabilityOf(provider, 'imports')
      .checkImageReference(reference, AbortSignal.timeout(CHECK_LIMIT_MS))
      .then(() => undefined, messageOf)
  );
}

function assertMayBringImages(actor: Actor) {
  if (!globalAbilitiesOf(actor).canLaunchRanges)
    throw ApiError.onField('ImageAmi', 'Only creators and managers may bring in images', 'forbidden');
}

/** What a system added by reference starts with: a saved disk that the engine pulls as the first stage of its launch. */
export async function referenceSource(provider: Provider, actor: Actor, reference: string) {
  assertMayBringImages(actor);
  const problem = await referenceProblem(provider, reference);
  rejectProblems({ ImageAmi: problem && `AMI is not valid. ${problem}` });

  const savedDiskId = newId('disk');
  return {
    leastGb: OCI_IMAGE.leastGb,
    columns: { imageId: OCI_IMAGE.imageId, os: reference, savedDiskId },
    async store(tx: Tx) {
      const full = await storageProblem(tx, actor.organisationId, 1);
      if (full) throw ApiError.onField('ImageAmi', full, 'storage_limit');
      await tx
        .insertInto('savedDisks')
        .values({
          id: savedDiskId,
          host: provider.id,
          pullReference: reference,
          pulledBy: actor.organisationId,
        })
        .execute();
    },
  };
}

type Verdict = { problem: string } | { problem?: undefined; os: string; diskGb: number };

/** When AWS cannot be asked, the AMI is neither valid nor invalid. */
async function checkAmi({ aws }: RangeServices, host: Provider, id: string): Promise<Verdict> {
  const problem = amiFormatProblem(id);
  if (problem) return { problem };
  try {
    const { name, windows, diskGb } = await aws.describeAmi(host.id, id);
    if (diskGb > MAX_DISK_GB)
      return { problem: `Its disk of ${diskGb} GB is over the limit of ${MAX_DISK_GB}` };
    return { os: `${windows ? 'Windows' : 'Linux'} (${name})`, diskGb };
  } catch (error) {
    if (error instanceof HostUnavailableError)
      throw new ApiError('hosting_unavailable', 'AMI could not be verified');
    return { problem: messageOf(error) };
  }
}

export async function validateAmi(services: RangeServices, host: Provider, id: string) {
  const verdict = await checkAmi(services, host, id);
  if (verdict.problem !== undefined) return { IsValid: false, ValidationMessage: verdict.problem };
  const { os: OS, diskGb: DiskSize } = verdict;
  return { IsValid: true, ValidationMessage: `${OS}, with a disk of ${DiskSize} GB`, OS, DiskSize };
}

/** What a system added from a custom AMI starts with. */
export async function amiSource(services: RangeServices, host: Provider, actor: Actor, id: string) {
  assertMayBringImages(actor);
  const verdict = await checkAmi(services, host, id);
  if (verdict.problem !== undefined)
    throw ApiError.onField('ImageAmi', `AMI is not valid. ${verdict.problem}`);
  return { leastGb: verdict.diskGb, columns: { kind: 'vm' as const, imageId: id, os: verdict.os } };
}
