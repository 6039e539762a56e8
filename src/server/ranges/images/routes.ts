import { ApiError } from '../../../contract/errors.ts';
import * as api from '../../../contract/ranges/images/custom.ts';
import { validateImageReference } from '../../../contract/ranges/images/endpoints.ts';
import { hostNamed, readyHostNamed } from '../../hosts/registry/hosts.ts';
import type { Feature } from '../../platform/http/routes.ts';
import { newId } from '../../platform/ids.ts';
import { changeRange } from '../model/intent.ts';
import { collectSoon } from '../saved-disks/collect.ts';
import { announceLibrary, requestCapture } from '../saved-disks/request.ts';
import { handle, type Handler, type RangeServices } from '../services.ts';
import { appsForImage, CUSTOM_IMAGE_PREFIX, mayDeleteImage } from './catalog.ts';
import { referenceProblem, validateAmi } from './reference.ts';

const createImage: Handler<typeof api.createImage> = async (services, { actor, range, system, input }) => {
  const id = newId(CUSTOM_IMAGE_PREFIX);
  const request = { rangeId: range.id, userId: actor.userId, title: `Make the image ${input.Name}` };
  const started = await changeRange(services, request, async (change) => {
    const { captureId, systems } = await requestCapture(change, 'image', system.id);
    await change.tx
      .insertInto('customImages')
      .values({
        id,
        organisationId: range.organisationId,
        host: range.host,
        name: input.Name,
        description: input.Description,
        system: JSON.stringify(systems[0]),
        apps: JSON.stringify(await appsForImage(change, system.id, input.AppIds)),
        captureId,
        createdBy: actor.userId,
      })
      .execute();
  });
  announceLibrary(services, range);
  return { ...started, ImageId: id };
};

const deleteImage: Handler<typeof api.deleteImage> = async (services, { actor, input }) => {
  const { db } = services;
  const image = await db
    .selectFrom('customImages')
    .select(['id', 'organisationId', 'createdBy'])
    .where('id', '=', input.ImageId)
    .where('organisationId', '=', actor.organisationId)
    .executeTakeFirstOrThrow(() => new ApiError('not_found', 'could not find image'));
  if (!mayDeleteImage(actor, image))
    throw new ApiError('forbidden', "Only an image's maker and the managers may delete it");

  await db.deleteFrom('customImages').where('id', '=', image.id).execute();
  announceLibrary(services, image);
  await collectSoon(services);
};

export const images: Feature<RangeServices> = {
  routes: [
    handle(api.createImage, createImage),
    handle(api.deleteImage, deleteImage),
    handle(validateImageReference, async (services, { actor, input }) => {
      const named = await hostNamed(services, actor.organisationId, input.Host);
      if (named.capabilities.Amis) return validateAmi(services, named, input.AMI);
      const provider = await readyHostNamed(services, actor.organisationId, input.Host);
      const problem = await referenceProblem(provider, input.AMI);
      return { IsValid: !problem, ValidationMessage: problem ?? 'The registry has this image' };
    }),
  ],
};
