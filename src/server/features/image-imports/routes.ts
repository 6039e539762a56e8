import { ApiError } from '../../../contract/errors.ts';
import * as api from '../../../contract/images/imports.ts';
import { hardware as wholeHardware } from '../../../contract/systems/virtual-machines.ts';
import { readUpload } from '../../platform/files/uploads.ts';
import { type Call, type Feature, handle, handleRaw } from '../../platform/http/routes.ts';
import { newId } from '../../platform/ids.ts';
import type { Services } from '../../platform/services.ts';
import { announceLibrary } from '../captures/announce.ts';
import { CUSTOM_IMAGE_PREFIX } from '../custom-images/catalog.ts';
import { admitImport, maxImageBytes } from './admit.ts';
import { progressOfImport, resumeImports, runImport } from './run.ts';

async function importImage(services: Services, { actor, input, request }: Call<typeof api.importImage>) {
  const { Name, Description, Contents, ...hardware } = input;
  const { organisationId } = actor;
  if (Contents === 'container' && Object.keys(hardware).length > 0)
    throw ApiError.onField('Contents', 'A container has no hardware to choose');

  const { host, file } = await readUpload(request, async (content) => {
    const announced = Number(request.headers['content-length'] ?? 0);
    const provider = await admitImport(services, organisationId, Contents, announced);
    return { host: provider.id, file: await services.files.save(content, maxImageBytes(services)) };
  });

  const id = newId(CUSTOM_IMAGE_PREFIX);
  await services.db
    .insertInto('imageImports')
    .values({
      id,
      organisationId,
      createdBy: actor.userId,
      name: Name,
      description: Description,
      contents: Contents,
      hardware: JSON.stringify(hardware),
      fileId: file.id,
      host,
      diskId: newId('disk'),
    })
    .execute();
  announceLibrary(services, actor);
  runImport(services, id);
  return { result: 'success', ImageId: id };
}

async function getImport({ db }: Services, { actor, input }: Call<typeof api.getImport>) {
  const { id, status, failure, hardware } = await db
    .selectFrom('imageImports')
    .selectAll()
    .where('id', '=', input.ImageId)
    .where('organisationId', '=', actor.organisationId)
    .executeTakeFirstOrThrow(() => new ApiError('not_found', 'could not find import'));
  return {
    Status: status,
    Progress: status === 'running' ? progressOfImport(id) : undefined,
    Failure: failure ?? undefined,
    Hardware: wholeHardware.safeParse(hardware).data,
  };
}

async function listImports({ db }: Services, { actor }: Call<typeof api.listImports>) {
  const latestOfEachName = await db
    .selectFrom('imageImports')
    .distinctOn('name')
    .select(['id', 'name', 'status', 'failure'])
    .where((row) => row.and({ organisationId: actor.organisationId, createdBy: actor.userId }))
    .orderBy('name')
    .orderBy('endedAt', 'desc')
    .execute();
  return {
    Imports: latestOfEachName
      .filter(({ status }) => status !== 'succeeded')
      .map(({ id, name, failure }) => ({ ImageId: id, Name: name, Failure: failure ?? undefined })),
  };
}

export const imageImports: Feature = {
  jobs: [resumeImports],
  routes: [
    handle(api.checkImport, async (services, { actor, input }) => {
      await admitImport(services, actor.organisationId, input.Contents, input.Bytes);
      return {};
    }),
    handleRaw(api.importImage, importImage),
    handle(api.getImport, getImport),
    handle(api.listImports, listImports),
  ],
};
