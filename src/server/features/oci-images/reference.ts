import { ApiError, rejectProblems } from '../../../contract/errors.ts';
import { imageReferenceProblem } from '../../../contract/images/reference.ts';
import type { Provider } from '../../../engine/provider.ts';
import { messageOf } from '../../../os/errors.ts';
import type { Actor } from '../../access/actor.ts';
import { globalAbilitiesOf } from '../../access/policy.ts';
import type { Tx } from '../../platform/database/database.ts';
import { newId } from '../../platform/ids.ts';
import { storageProblem } from '../captures/storage.ts';

/** The `ImageId` of every system that runs an OCI image. Its layers are read-only, and take none of its disk. */
export const OCI_IMAGE = { imageId: 'oci', leastGb: 1 };

const CHECK_LIMIT_MS = 30_000;

export async function referenceProblem(provider: Provider, reference: string) {
  return (
    imageReferenceProblem(reference) ??
    provider
      .checkImageReference(reference, AbortSignal.timeout(CHECK_LIMIT_MS))
      .then(() => undefined, messageOf)
  );
}

export function assertMayBringImages(actor: Actor) {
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
