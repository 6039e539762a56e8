import { ApiError, type ErrorCode } from '../../../contract/errors.ts';
import { tooLargeMessage } from '../../../contract/files.ts';
import * as api from '../../../contract/ranges/images/imports.ts';
import type { ImportContents } from '../../../contract/ranges/images/imports.ts';
import { hardware as wholeHardware } from '../../../contract/ranges/systems/virtual-machines.ts';
import { MEGABYTE } from '../../../contract/units.ts';
import { capabilityOf } from '../../../engine/provider.ts';
import { readyHostNamed } from '../../hosts/registry/hosts.ts';
import { selectRow } from '../../platform/database/database.ts';
import type { Call, Feature } from '../../platform/http/routes.ts';
import { newId } from '../../platform/ids.ts';
import { readUpload } from '../../platform/transfers/uploads.ts';
import { assertMayUseContainers } from '../model/restrictions.ts';
import { announceLibrary } from '../saved-disks/request.ts';
import { storageProblem } from '../saved-disks/storage.ts';
import { handle, type Handler, handleRaw, type RangeServices } from '../services.ts';
import { CUSTOM_IMAGE_PREFIX } from './catalog.ts';
import { progressOfImport, resumeImports, runImport } from './import-run.ts';

const maxImageBytes = ({ config }: RangeServices) => config.maxImageMb * MEGABYTE;

const refusal = (message: string, code: ErrorCode) => ApiError.onField('file', message, code);

function assertRoom(whose: string, bytes: number, spare = Infinity) {
  if (bytes <= spare) return;
  const [needed, left] = [Math.ceil(bytes / MEGABYTE), Math.max(0, Math.floor(spare / MEGABYTE))];
  throw refusal(
    `The ${whose} disk is too full: this needs ${needed} MB, and ${left} MB are spare`,
    'disk_full',
  );
}

/** Refuses all that can be refused with the file unread, and gives the provider that is to take it. */
async function admitImport(
  services: RangeServices,
  organisationId: string,
  { Contents: contents, Host }: { Contents: ImportContents; Host?: string },
  bytes: number,
) {
  const { db, files } = services;
  const provider = await readyHostNamed(services, organisationId, Host);
  capabilityOf(provider, 'imports');
  if (contents === 'container') await assertMayUseContainers(db, organisationId);

  if (bytes > maxImageBytes(services)) throw refusal(tooLargeMessage(maxImageBytes(services)), 'too_large');
  assertRoom("server's", bytes, await files.spareBytes());
  assertRoom("host's", bytes, await provider.machine?.spareDisk());

  // Only an ISO is kept as it is. Anything else may shrink to nearly nothing.
  const leastKept = contents === 'iso' ? bytes : 1;
  const problem = await db.transaction().execute((tx) => storageProblem(tx, organisationId, leastKept));
  if (problem) throw refusal(problem, 'conflict');
  return provider;
}

async function importImage(services: RangeServices, { actor, input, request }: Call<typeof api.importImage>) {
  const { Name, Description, Contents, Host, ...hardware } = input;
  const { organisationId } = actor;
  if (Contents === 'container' && Object.keys(hardware).length > 0)
    throw ApiError.onField('Contents', 'A container has no hardware to choose');

  const { host, file } = await readUpload(request, async (content) => {
    const announced = Number(request.headers['content-length'] ?? 0);
    const provider = await admitImport(services, organisationId, { Contents, Host }, announced);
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

const getImport: Handler<typeof api.getImport> = async ({ db }, { actor, input }) => {
  const { id, status, failure, hardware } = await selectRow(db, 'imageImports', input.ImageId)
    .where('organisationId', '=', actor.organisationId)
    .executeTakeFirstOrThrow(() => new ApiError('not_found', 'could not find import'));
  return {
    Status: status,
    Progress: status === 'running' ? progressOfImport(id) : undefined,
    Failure: failure ?? undefined,
    Hardware: wholeHardware.safeParse(hardware).data,
  };
};

const listImports: Handler<typeof api.listImports> = async ({ db }, { actor }) => {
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
};

export const imageImports: Feature<RangeServices> = {
  jobs: [resumeImports],
  routes: [
    handle(api.checkImport, async (services, { actor, input }) => {
      await admitImport(services, actor.organisationId, input, input.Bytes);
    }),
    handleRaw(api.importImage, importImage),
    handle(api.getImport, getImport),
    handle(api.listImports, listImports),
  ],
};
