// An import outlasts its request. Its row keeps the file, so one that a restart cuts short begins again.
import { ApiError } from '../../../contract/errors.ts';
import { IMPORTED_VM_IMAGE } from '../../../contract/ranges/systems/virtual-machines.ts';
import { HOUR_MS } from '../../../contract/units.ts';
import {
  capabilityOf,
  HostUnavailableError,
  type ImageSource,
  type ImportedImage,
} from '../../../engine/provider.ts';
import { messageOf } from '../../../os/errors.ts';
import { providerOf } from '../../hosts/registry/hosts.ts';
import { type Db, selectRow, type Tx } from '../../platform/database/database.ts';
import type { ImportRow } from '../../platform/database/tables/captures.ts';
import { newId } from '../../platform/ids.ts';
import { collectSoon } from '../saved-disks/collect.ts';
import { announceLibrary } from '../saved-disks/request.ts';
import { storageProblem } from '../saved-disks/storage.ts';
import { type RangeServices, schedule } from '../services.ts';
import { OCI_IMAGE } from './reference.ts';

/** Makes the custom image of a disk that the host now has. */
async function storeImage(tx: Tx, job: ImportRow, { bytes, machine }: ImportedImage) {
  const { id, organisationId, host, name, description, createdBy, diskId: savedDiskId } = job;
  const problem = await storageProblem(tx, organisationId, bytes);
  if (problem) throw new ApiError('conflict', problem);

  const boots = machine
    ? { kind: 'vm', imageId: IMPORTED_VM_IMAGE, diskGb: machine.leastGb }
    : { kind: 'container', imageId: OCI_IMAGE.imageId, diskGb: OCI_IMAGE.leastGb };
  const system = JSON.stringify({ ...boots, os: name, savedDiskId });
  const captureId = newId('cap');
  await tx.insertInto('savedDisks').values({ id: savedDiskId, host, bytes }).execute();
  await tx
    .insertInto('captures')
    .values({ id: captureId, organisationId, purpose: 'image', status: 'ready' })
    .execute();
  await tx.insertInto('captureDisks').values({ captureId, systemId: id, savedDiskId }).execute();
  await tx
    .insertInto('customImages')
    .values({ id, organisationId, host, name, description, system, captureId, createdBy })
    .execute();
}

const IMPORT_LIMIT_MS = 6 * HOUR_MS;
const REMEMBERED_MS = 24 * HOUR_MS;

/** The host's latest line about each import that this process is working on. */
const underWay = new Map<string, string>();

export const progressOfImport = (id: string) => underWay.get(id) ?? 'Waiting for the host';

function sourceOf({ contents, hardware }: ImportRow, path: string): ImageSource {
  if (contents === 'container') return { archive: path };
  return contents === 'iso' ? { iso: path, hardware } : { vmDisk: path, hardware };
}

const importRow = (db: Db, id: string) => db.updateTable('imageImports').where('id', '=', id);

async function makeImage(services: RangeServices, job: ImportRow, fileId: string) {
  const { db, files, now } = services;
  const work = {
    signal: AbortSignal.timeout(IMPORT_LIMIT_MS),
    log: (line: string) => void underWay.set(job.id, line),
  };
  const imported = await capabilityOf(providerOf(services, job.host), 'imports').importImage(
    job.diskId,
    sourceOf(job, files.pathOf(fileId)),
    work,
  );
  await db.transaction().execute(async (tx) => {
    await storeImage(tx, job, imported);
    const hardware = JSON.stringify(imported.machine?.hardware ?? {});
    await importRow(tx, job.id).set({ status: 'succeeded', hardware, endedAt: now() }).execute();
  });
  announceLibrary(services, job);
}

async function giveUp(services: RangeServices, job: ImportRow, failure: string) {
  const { id, diskId, host } = job;
  await services.db.transaction().execute(async (tx) => {
    await importRow(tx, id).set({ status: 'failed', failure, endedAt: services.now() }).execute();
    await tx.insertInto('discardedDisks').values({ id: diskId, host }).execute();
  });
  announceLibrary(services, job);
  await collectSoon(services);
}

async function attempt(services: RangeServices, id: string) {
  const job = await selectRow(services.db, 'imageImports', id).executeTakeFirst();
  if (job?.status !== 'running' || !job.fileId) return;
  try {
    await makeImage(services, job, job.fileId);
  } catch (error) {
    if (error instanceof HostUnavailableError) return;
    await giveUp(services, job, messageOf(error));
  }
  await services.files.remove(job.fileId);
}

/** Sets an import going in the background, unless it is going or has ended. */
export function runImport(services: RangeServices, id: string) {
  if (underWay.has(id)) return;
  underWay.set(id, 'Checking the file');
  void attempt(services, id)
    .catch((error: unknown) => services.log.error({ err: error, id }, 'An import was cut short'))
    .finally(() => underWay.delete(id));
}

export const resumeImports = schedule('resume-imports', '* * * * *', async (services) => {
  const { db, now } = services;
  await db
    .deleteFrom('imageImports')
    .where('endedAt', '<', new Date(now().getTime() - REMEMBERED_MS))
    .execute();
  const unfinished = await db
    .selectFrom('imageImports')
    .select('id')
    .where('status', '=', 'running')
    .execute();
  for (const { id } of unfinished) runImport(services, id);
});
