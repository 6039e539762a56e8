// The writes to a job that requests and the engine share.
import { type Insertable, sql } from 'kysely';
import { DEFAULT_TIME_LIMIT_SECONDS, UNFINISHED } from '../../../contract/ranges/playbooks/entities.ts';
import { audienceOfRange } from '../../platform/access/range-access.ts';
import type { Db } from '../../platform/database/database.ts';
import type { LaunchPlaybook, PlaybookTables } from '../../platform/database/tables/playbooks.ts';
import { newId } from '../../platform/ids.ts';
import type { Secrets } from '../../platform/secrets.ts';
import type { RangeServices } from '../services.ts';

type Needs = Pick<RangeServices, 'db' | 'changes'>;
type Details = Pick<Insertable<PlaybookTables['playbookJobs']>, 'systemId' | 'atLaunch' | 'startedBy'> & {
  timeLimitSeconds?: number;
};

/** Output has a topic of its own, so that the pages that show a range are not read again for every line. */
export function announceJobs({ db, changes }: Needs, rangeId: string) {
  changes.publishSoon({ topic: 'playbook-jobs', id: rangeId }, () => audienceOfRange(db, rangeId));
}

export const variablesOf = (secrets: Secrets, { sealedVariables }: { sealedVariables: string }) =>
  JSON.parse(secrets.open(sealedVariables)) as Record<string, string>;

export async function insertJob(tx: Db, secrets: Secrets, playbook: LaunchPlaybook, details: Details) {
  const { playbookId, name, contentId, sealedVariables = secrets.seal('{}') } = playbook;
  const id = newId('job');
  await tx
    .insertInto('playbookJobs')
    .values({
      ...details,
      id,
      playbookId,
      name,
      contentId,
      sealedVariables,
      timeLimitSeconds: details.timeLimitSeconds ?? DEFAULT_TIME_LIMIT_SECONDS,
    })
    .execute();
  return id;
}

/** A job ends once, so a cancellation keeps its reason. Gives whether this was that end. */
export async function endJob(
  services: Needs,
  { rangeId, id }: { rangeId: string; id: string },
  failure?: string,
) {
  const { numUpdatedRows } = await services.db
    .updateTable('playbookJobs')
    .set({ status: failure ? 'Failed' : 'Completed', failure, endedAt: sql<Date>`now()` })
    .where('id', '=', id)
    .where('status', 'in', UNFINISHED)
    .executeTakeFirst();
  services.changes.operationEnded(id);
  announceJobs(services, rangeId);
  return numUpdatedRows > 0;
}
