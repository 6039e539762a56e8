// An import outlasts its request. Its row keeps the file, so one that a restart cuts short begins again.
import { HostUnavailableError, type ImageSource } from '../../../engine/provider.ts';
import { messageOf } from '../../../os/errors.ts';
import type { Db } from '../../platform/database/database.ts';
import type { ImportRow } from '../../platform/database/tables/image-imports.ts';
import { schedule } from '../../platform/jobs.ts';
import type { Services } from '../../platform/services.ts';
import { announceLibrary } from '../captures/announce.ts';
import { collectSoon } from '../captures/collect.ts';
import { providerOf } from '../hosting/hosts.ts';
import { storeImage } from './store.ts';

const HOUR_MS = 3_600_000;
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

async function makeImage(services: Services, job: ImportRow, fileId: string) {
  const { db, files, now } = services;
  const work = {
    signal: AbortSignal.timeout(IMPORT_LIMIT_MS),
    log: (line: string) => void underWay.set(job.id, line),
  };
  const imported = await providerOf(services, job.host).importImage(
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

async function giveUp(services: Services, job: ImportRow, failure: string) {
  const { id, diskId, host } = job;
  await services.db.transaction().execute(async (tx) => {
    await importRow(tx, id).set({ status: 'failed', failure, endedAt: services.now() }).execute();
    await tx.insertInto('discardedDisks').values({ id: diskId, host }).execute();
  });
  announceLibrary(services, job);
  await collectSoon(services);
}

async function attempt(services: Services, id: string) {
  const job = await services.db
    .selectFrom('imageImports')
    .selectAll()
    .where('id', '=', id)
    .executeTakeFirst();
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
export function runImport(services: Services, id: string) {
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
