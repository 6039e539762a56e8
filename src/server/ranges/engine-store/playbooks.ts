import { sql } from 'kysely';
import type { Store } from '../../../engine/store.ts';
import { updateRow } from '../../platform/database/database.ts';
import { announceJobs, endJob, variablesOf } from '../playbooks/job-records.ts';
import { valueTypesOf } from '../playbooks/read-playbook.ts';
import type { RangeServices } from '../services.ts';

export function playbookRecords(services: Pick<RangeServices, 'db' | 'secrets' | 'changes'>) {
  const { db, secrets } = services;
  return {
    async beginPlaybook({ rangeId }, { id }) {
      const job = await db
        .updateTable('playbookJobs')
        .set({ status: 'Running', startedAt: sql<Date>`now()` })
        .where((row) => row.and({ id, status: 'Pending' }))
        .returningAll()
        .executeTakeFirst();
      if (!job) return undefined;
      announceJobs(services, rangeId);

      const content = await db
        .selectFrom('playbookContents')
        .select(['entry', 'archive'])
        .where('id', '=', job.contentId)
        .executeTakeFirstOrThrow();

      // Writes take turns, or a slow one could replace the whole output with a part of it.
      let written = Promise.resolve();
      async function write(output: string) {
        await updateRow(db, 'playbookJobs', id, { output });
        announceJobs(services, rangeId);
      }
      const update = (output: string) => (written = written.catch(() => {}).then(() => write(output)));

      return {
        order: {
          ...content,
          id,
          variables: variablesOf(secrets, job),
          valueTypes: await valueTypesOf(content),
          timeLimitSeconds: job.timeLimitSeconds,
        },
        output: { update, end: (_status, output) => update(output) },
      };
    },

    async endPlaybook({ rangeId }, { id }, failure) {
      await endJob(services, { rangeId, id }, failure);
    },
  } satisfies Partial<Store>;
}
