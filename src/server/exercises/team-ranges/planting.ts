// Which flags a range is to have. The engine plants whatever is due, as `planting_states` works it out.
import { sql } from 'kysely';
import type { DynamicConfig } from '../../../contract/exercises/flags/entities.ts';
import type { Planting } from '../../../contract/exercises/team-ranges/entities.ts';
import type { DesiredPlanting } from '../../../engine/desired.ts';
import type { Store } from '../../../engine/store.ts';
import { anyOf, type Db, type Tx } from '../../platform/database/database.ts';
import type { Secrets } from '../../platform/secrets.ts';
import { announceRange } from '../../ranges/model/intent.ts';
import { openOperation } from '../../ranges/model/operations.ts';
import { teamFlagValues } from '../scoring/load.ts';
import type { ExerciseServices } from '../services.ts';

export const PLANT_FLAGS = 'Plant flags';

const dueAgain = (operationId: string) => ({
  operationId,
  revision: sql<number>`plantings.revision + 1`,
  systemId: null,
  failure: null,
  output: '',
});

async function dynamicFlagsOf(tx: Tx, secrets: Secrets, eventId: string) {
  const rows = await tx
    .selectFrom('flags')
    .select(['id', 'sealedDynamicConfig'])
    .where('listId', '=', eventId)
    .execute();
  return rows.flatMap(({ id: flagId, sealedDynamicConfig: sealedConfig }) => {
    if (!sealedConfig) return [];
    const { System } = JSON.parse(secrets.open(sealedConfig)) as DynamicConfig;
    return { flagId, address: System, sealedConfig };
  });
}

type DynamicFlag = Awaited<ReturnType<typeof dynamicFlagsOf>>[number];

async function want(
  tx: Tx,
  { rangeId, operationId }: { rangeId: string; operationId: string },
  flags: DynamicFlag[],
) {
  if (flags.length === 0) return;
  await tx
    .insertInto('plantings')
    .values(flags.map((flag) => ({ ...flag, rangeId, operationId })))
    .onConflict((conflict) =>
      conflict.columns(['rangeId', 'flagId']).doUpdateSet((row) => ({
        ...dueAgain(operationId),
        address: row.ref('excluded.address'),
        sealedConfig: row.ref('excluded.sealedConfig'),
      })),
    )
    .execute();
}

/** For a new range. The caller keeps the event's flags from changing until it commits. */
export async function wantAllPlanted(
  tx: Tx,
  secrets: Secrets,
  launch: { eventId: string; rangeId: string; operationId: string },
) {
  await want(tx, launch, await dynamicFlagsOf(tx, secrets, launch.eventId));
}

/**
 * Call in the transaction that saves an event's flags. A flag is planted again only if its system, script or
 * sign-in has changed. Gives the ranges to call `rangeChanged` for.
 */
export async function followFlagChanges(tx: Tx, secrets: Secrets, eventId: string, userId: string) {
  const flags = await dynamicFlagsOf(tx, secrets, eventId);
  const ranges = await tx
    .selectFrom('ranges')
    .select(['id', 'organisationId'])
    .where('eventId', '=', eventId)
    .where('deletion', 'is', null)
    .forKeyShare()
    .execute();
  const rangeIds = ranges.map(({ id }) => id);
  await tx
    .deleteFrom('plantings')
    .where('rangeId', '=', anyOf(rangeIds))
    .where((planting) => planting.not(planting('flagId', '=', anyOf(flags.map(({ flagId }) => flagId)))))
    .execute();

  for (const range of ranges) {
    const rows = await tx
      .selectFrom('plantings')
      .select(['flagId', 'sealedConfig'])
      .where('rangeId', '=', range.id)
      .execute();
    const asked = new Map(rows.map(({ flagId, sealedConfig }) => [flagId, secrets.open(sealedConfig)]));
    const changed = flags.filter(
      ({ flagId, sealedConfig }) => asked.get(flagId) !== secrets.open(sealedConfig),
    );
    if (changed.length === 0) continue;
    const operationId = await openOperation(tx, { range, title: PLANT_FLAGS, userId });
    await want(tx, { rangeId: range.id, operationId }, changed);
  }
  return rangeIds;
}

export async function wantFailedPlanted(
  { tx, operationId }: { tx: Tx; operationId: string },
  rangeId: string,
) {
  await tx
    .updateTable('plantings')
    .set(dueAgain(operationId))
    .where('rangeId', '=', rangeId)
    .where('failure', 'is not', null)
    .execute();
}

/** In the order of the event's list. */
export const plantingsOf = (db: Db, rangeIds: string[]) =>
  db
    .selectFrom('plantingStates')
    .innerJoin('flags', 'flags.id', 'plantingStates.flagId')
    .select(['rangeId', 'flagId', 'name', 'address', 'targetName', 'status', 'failure'])
    .where('rangeId', '=', anyOf(rangeIds))
    .orderBy('position');

export type PlantingState = Awaited<ReturnType<ReturnType<typeof plantingsOf>['execute']>>[number];

export function failureOf({ status, targetName, address, failure }: PlantingState) {
  if (status !== 'failed') return undefined;
  return targetName === null ? `No system in the range has the address ${address}` : (failure ?? undefined);
}

export const presentPlanting = (row: PlantingState & { output: string }): Planting => ({
  FlagId: row.flagId,
  Name: row.name,
  System: row.address,
  SystemName: row.targetName ?? undefined,
  Status: row.status,
  Failure: failureOf(row),
  Output: row.status === 'planted' || row.status === 'failed' ? row.output : '',
});

/** For a query on `ranges`. */
export const DUE_PLANTINGS = sql<DesiredPlanting[]>`(
  select coalesce(json_agg(json_build_object(
    'flagId', flag_id, 'systemId', target_id, 'revision', due.revision, 'operationId', due.operation_id
  ) order by flags.position), '[]')
  from planting_states due join flags on flags.id = flag_id
  where range_id = ranges.id and status = 'planting'
)`;

export function plantingRecords(services: Pick<ExerciseServices, 'db' | 'secrets' | 'contests' | 'changes'>) {
  const { db, secrets } = services;
  return {
    async seedOf({ rangeId }, { flagId }) {
      const row = await db
        .selectFrom('plantings')
        .innerJoin('flags', 'flags.id', 'plantings.flagId')
        .innerJoin('ranges', 'ranges.id', 'plantings.rangeId')
        .innerJoin('teams', 'teams.id', 'ranges.teamId')
        .select(['flags.name', 'sealedConfig', 'teams.id', 'teams.eventId'])
        .where('rangeId', '=', rangeId)
        .where('flagId', '=', flagId)
        .executeTakeFirst();
      const value = row && (await teamFlagValues(services, row)).get(flagId);
      if (!value) return undefined;
      return { name: row.name, config: JSON.parse(secrets.open(row.sealedConfig)) as DynamicConfig, value };
    },

    async recordPlanting(system, { flagId, revision }, { failure = null, ...outcome }) {
      await db
        .updateTable('plantings')
        .set({ ...outcome, failure, systemId: system.id, diskGeneration: system.spec.diskGeneration })
        .where((planting) => planting.and({ rangeId: system.rangeId, flagId, revision }))
        // A script that a stop or a reboot cut short has not failed. It is still due.
        .where(sql<boolean>`(select revision from systems where id = ${system.id}) = ${system.revision}`)
        .execute();
      announceRange(services, system.rangeId);
    },
  } satisfies Partial<Store>;
}
