import { ApiError } from '../../../contract/errors.ts';
import * as api from '../../../contract/exercises/flags/techniques.ts';
import { messageOf } from '../../../os/errors.ts';
import { everyone } from '../../platform/access/changes.ts';
import type { Feature } from '../../platform/http/routes.ts';
import { readUpload } from '../../platform/transfers/uploads.ts';
import { type ExerciseServices, handle, handleRaw } from '../services.ts';
import { type ImportedTechnique, readStix } from './catalog.ts';
import { COMMON_TECHNIQUES } from './common.ts';

const DOWNLOAD_LIMIT_MS = 120_000;

async function replaceTechniques({ db, changes }: ExerciseServices, list: ImportedTechnique[]) {
  await db.transaction().execute(async (tx) => {
    await tx.deleteFrom('attackTechniques').execute();
    if (list.length === 0) return;
    await tx
      .insertInto('attackTechniques')
      .values(list.map(({ Id, Name, Tactics }) => ({ id: Id, name: Name, tactics: Tactics })))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  });
  changes.publish({ topic: 'techniques' }, everyone);
  return { Count: list.length };
}

async function download(url: string) {
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(DOWNLOAD_LIMIT_MS) });
    if (!response.ok) throw new Error(`it answered ${response.status}`);
    return await readStix(response.body ?? []);
  } catch (error) {
    if (error instanceof ApiError) throw error;
    const cause = error instanceof Error && error.cause ? error.cause : error;
    throw ApiError.onField('url', `The server could not download that address: ${messageOf(cause)}`);
  }
}

export const techniques: Feature<ExerciseServices> = {
  routes: [
    handle(api.listTechniques, async ({ db }) => {
      const rows = await db.selectFrom('attackTechniques').selectAll().orderBy('id').execute();
      const imported = rows.map(({ id, name }) => ({ Id: id, Name: name }));
      return { Techniques: rows.length > 0 ? imported : COMMON_TECHNIQUES, Imported: rows.length > 0 };
    }),

    handleRaw(api.uploadTechniques, async (services, { request }) => ({
      result: 'success',
      ...(await replaceTechniques(services, await readUpload(request, readStix))),
    })),

    handle(api.fetchTechniques, async (services, { input }) =>
      replaceTechniques(services, await download(input.url)),
    ),

    handle(api.resetTechniques, async (services) => {
      await replaceTechniques(services, []);
    }),
  ],
};
