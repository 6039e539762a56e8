import type { Selectable } from 'kysely';
import type { Operation } from '../../../contract/ranges/operations/entities.ts';
import { DAY_MS } from '../../../contract/units.ts';
import { problemIn } from '../../hosts/registry/hosts.ts';
import { midSentence } from '../../hosts/registry/names.ts';
import { anyOf, type Db } from '../../platform/database/database.ts';
import type { Tables } from '../../platform/database/tables.ts';
import { newId } from '../../platform/ids.ts';
import { type RangeServices, schedule } from '../services.ts';

export const DELETION_TITLES = { requested: 'Delete', forced: 'Force delete' };
export const RETRY_TITLE = 'Retry';

interface Opening {
  range: { id: string; organisationId: string };
  title: string;
  /** Null when the product acts by itself. */
  userId: string | null;
}

export async function openOperation(tx: Db, { range, title, userId }: Opening) {
  const id = newId('op');
  await tx
    .insertInto('operations')
    .values({ id, organisationId: range.organisationId, rangeId: range.id, title, startedBy: userId })
    .execute();
  return id;
}

type OperationRow = Selectable<Tables['operations']>;

/** By range, what holds up the operations that are still running. */
async function holdUpsOf({ db, providers }: RangeServices, rows: OperationRow[]) {
  const rangeIds = rows.filter(({ status }) => status === 'running').map(({ rangeId }) => rangeId);
  const troubled = [...providers.values()].flatMap((provider) => {
    const problem = problemIn(provider.status());
    return problem ? { host: provider.id, holdUp: `Waiting for ${midSentence(provider)}. ${problem}` } : [];
  });
  if (rangeIds.length === 0 || troubled.length === 0) return undefined;
  const ranges = await db
    .selectFrom('ranges')
    .select(['id', 'host'])
    .where('id', '=', anyOf(rangeIds))
    .execute();
  return new Map(ranges.map(({ id, host }) => [id, troubled.find((each) => each.host === host)?.holdUp]));
}

export async function presentOperations(services: RangeServices, rows: OperationRow[]): Promise<Operation[]> {
  const holdUps = await holdUpsOf(services, rows);
  const stages = await services.db
    .selectFrom('operationStages')
    .selectAll()
    .where('operationId', '=', anyOf(rows.map(({ id }) => id)))
    .orderBy('id')
    .execute();

  return rows.map((row) => ({
    OperationId: row.id,
    VpcId: row.rangeId,
    Title: row.title,
    Status: row.status,
    Failure: row.failure ?? undefined,
    Waiting: row.status === 'running' ? holdUps?.get(row.rangeId) : undefined,
    StartTime: row.startedAt.getTime(),
    EndTime: row.endedAt?.getTime(),
    Stages: stages
      .filter((stage) => stage.operationId === row.id)
      .map((stage) => ({
        Name: stage.name,
        InstanceId: stage.systemId ?? undefined,
        Status: stage.status,
        StartTime: stage.startedAt.getTime(),
        EndTime: stage.endedAt?.getTime(),
        Log: stage.log,
      })),
  }));
}

const KEEP_MS = 30 * DAY_MS;

/** Old operations go, except the latest of each range and system. */
export const pruneOperations = schedule('prune-operations', '41 3 * * *', async ({ db, now }) => {
  await db
    .deleteFrom('operations')
    .where('endedAt', '<', new Date(now().getTime() - KEEP_MS))
    .where('id', 'not in', db.selectFrom('ranges').select('operationId'))
    .where('id', 'not in', db.selectFrom('systems').select('operationId'))
    .execute();
});
