import { sql } from 'kysely';
import { ApiError } from '../../../contract/errors.ts';
import type { RunStatus } from '../../../contract/exercises/injects/entities.ts';
import { storable } from '../../../contract/text.ts';
import type { DesiredAction, DesiredSystem } from '../../../engine/desired.ts';
import type { ActionOutcome, Store } from '../../../engine/store.ts';
import { managesEvent } from '../../platform/access/event-access.ts';
import type { Db, Tx } from '../../platform/database/database.ts';
import type { Secrets } from '../../platform/secrets.ts';
import type { FullSystem } from '../../ranges/model/systems.ts';
import { announceJobs } from '../../ranges/playbooks/job-records.ts';
import { queuePlaybookJob } from '../../ranges/playbooks/jobs.ts';
import { openAction } from '../model/injects.ts';
import { keepTime } from '../model/timekeeper.ts';
import type { ExerciseServices } from '../services.ts';
import { scriptToSend } from '../team-ranges/site.ts';
import { fireDue } from './fire.ts';

const KEPT_OUTPUT = 8 * 1024;

/** The address of `run` now has another disk than it ran on, and not one that was saved after it had run. */
const WIPED = sql<boolean>`exists (
  select from ranges
  join interfaces on interfaces.range_id = ranges.id and interfaces.address = run.address
  join systems on systems.id = interfaces.system_id
  where ranges.team_id = run.team_id and ranges.deletion is null and not systems.deleted
    and (systems.id, systems.disk_generation) <> (run.system_id, run.disk_generation)
    and not exists (
      select from capture_disks join captures on captures.id = capture_id
      where capture_disks.system_id = run.system_id and capture_disks.saved_disk_id = systems.saved_disk_id
        and captures.created_at > run.changed_at
    )
)`;

const isOn = (now: Date) => sql<boolean>`${now} between starts_at and ends_at`;

/** A reset or a new launch wipes what an inject did to a system, so the inject waits to run there again. */
export const statusAt = (now: Date) => sql<RunStatus>`case
  when run.status is null or (${isOn(now)} and ${WIPED}) then 'waiting'
  when run.status = 'running' and not exists (select from systems where id = coalesce(run.system_id, id)) then 'failed'
  else run.status
end`;

/** Nothing starts in a pause or after the end, but what has started is followed to its own end. */
const isUnfinishedAt = (now: Date) => sql<boolean>`case ${statusAt(now)}
  when 'running' then true
  when 'waiting' then ${isOn(now)} and not jsonb_path_exists(pauses, '$[*] ? (!exists(@.To))')
  else false
end`;

/** Every team, with each fired inject that has an action. */
export const selectRuns = (db: Db) =>
  db
    .selectFrom('injects')
    .innerJoin('events', 'events.id', 'injects.listId')
    .innerJoin('teams', 'teams.eventId', 'injects.listId')
    .leftJoin('injectRuns as run', (join) =>
      join.onRef('run.injectId', '=', 'injects.id').onRef('run.teamId', '=', 'teams.id'),
    )
    .where('firedAt', 'is not', null)
    .where('sealedAction', 'is not', null);

export interface StoredAction {
  id: string;
  sealedAction: string;
  begun: boolean;
  playbookJobId: string | null;
}

/** For a query on `ranges`. */
export function unfinishedActions(db: Db, now: Date) {
  const actions = sql`json_agg(json_build_object(
    'id', injects.id, 'sealedAction', sealed_action, 'begun', ${statusAt(now)} = 'running', 'playbookJobId', playbook_job_id
  ) order by fired_at, minute, position)`;
  const own = selectRuns(db)
    .select(actions.as('actions'))
    .where(sql<boolean>`teams.id = ranges.team_id`)
    .where(isUnfinishedAt(now));
  return sql<StoredAction[]>`coalesce(${own}, '[]')`;
}

export const desiredActionsOf = (secrets: Secrets, stored: StoredAction[], systems: FullSystem[]) =>
  stored.flatMap(({ id, sealedAction, begun, playbookJobId }): DesiredAction[] => {
    const action = openAction(secrets, sealedAction);
    const system = systems.find(({ interfaces }) =>
      interfaces.some(({ address }) => address === action.System),
    );
    if (!system || system.deleted) return [];
    const script = action.Type === 'script' ? scriptToSend(action) : undefined;
    return [
      {
        id,
        systemId: system.id,
        address: action.System,
        script,
        begun,
        playbookJobId: playbookJobId ?? undefined,
      },
    ];
  });

/** Whether a system is, for now, as if an inject that had hit it had never fired. */
export async function awaitsInjectAgain(db: Db, teamId: string, address: string) {
  const due = await db
    .selectFrom('injectRuns as run')
    .select('injectId')
    .where((run) => run.and({ teamId, address }))
    .where(sql<boolean>`(status in ('waiting', 'running') or again and status = 'failed' or ${WIPED})`)
    .executeTakeFirst();
  return due !== undefined;
}

export function actionRecords(services: Pick<ExerciseServices, 'db' | 'secrets' | 'changes' | 'now'>) {
  const { db, secrets, changes, now } = services;

  /** It selects, so that a team or an inject that has just been deleted is passed over. */
  async function write(
    tx: Db,
    system: DesiredSystem,
    action: DesiredAction,
    run: { status: RunStatus; reason?: string; output?: string; playbookJobId?: string },
  ) {
    const { status, reason = '', output = '', playbookJobId = null } = run;
    await sql`
      insert into inject_runs as run (inject_id, team_id, status, reason, output, playbook_job_id, changed_at, address, system_id, disk_generation)
      select injects.id, teams.id, ${status}, ${storable(reason)}, ${storable(output.slice(-KEPT_OUTPUT))},
        ${playbookJobId}, ${now()}, ${action.address}, ${system.id}, ${system.spec.diskGeneration}
      from injects, teams where injects.id = ${action.id} and teams.id = (select team_id from ranges where id = ${system.rangeId})
      for key share
      on conflict (inject_id, team_id) do update set status = excluded.status, reason = excluded.reason,
        output = excluded.output, playbook_job_id = excluded.playbook_job_id, changed_at = excluded.changed_at,
        address = excluded.address, system_id = excluded.system_id, disk_generation = excluded.disk_generation,
        again = run.again or run.status <> 'failed'
          and (run.system_id, run.disk_generation) is distinct from (excluded.system_id, excluded.disk_generation)
    `.execute(tx);
  }

  async function announce({ rangeId }: DesiredSystem) {
    const range = await db
      .selectFrom('ranges')
      .select(['eventId', 'organisationId'])
      .where('id', '=', rangeId)
      .executeTakeFirst();
    if (range?.eventId)
      changes.publishSoon({ topic: 'injects', id: range.eventId }, () =>
        Promise.resolve((actor) => managesEvent(actor, range)),
      );
  }

  async function queuePlaybook(
    tx: Tx,
    { id: systemId, rangeId, playbookJobs }: DesiredSystem,
    { id: injectId, playbookJobId }: DesiredAction,
  ) {
    // One that was still waiting its turn at a reset runs on the new disk.
    if (playbookJobs.some(({ id }) => id === playbookJobId)) return playbookJobId;
    const inject = await tx
      .selectFrom('injects')
      .select('sealedAction')
      .where('id', '=', injectId)
      .executeTakeFirst();
    const action = inject?.sealedAction ? openAction(secrets, inject.sealedAction) : undefined;
    if (action?.Type !== 'playbook') throw new ApiError('conflict', 'The inject was changed as it began');
    return queuePlaybookJob(services, tx, {
      rangeId,
      systemId,
      playbookId: action.PlaybookId,
      variables: action.Variables,
    });
  }

  async function outcomeOfJob(id = ''): Promise<ActionOutcome> {
    const job = await db
      .selectFrom('playbookJobs')
      .select(['status', 'failure', 'output'])
      .where('id', '=', id)
      .executeTakeFirst();
    return {
      status: job?.status === 'Completed' ? 'done' : 'failed',
      reason: job?.failure ?? undefined,
      output: job?.output,
    };
  }

  return {
    async beginAction(system, action) {
      try {
        await db.transaction().execute(async (tx) => {
          const playbookJobId = action.script ? undefined : await queuePlaybook(tx, system, action);
          await write(tx, system, action, { status: 'running', playbookJobId });
        });
        if (!action.script) announceJobs(services, system.rangeId);
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        await write(db, system, action, { status: 'failed', reason: error.message });
      }
      await announce(system);
    },

    async recordAction(system, action, outcome) {
      await write(db, system, action, outcome ?? (await outcomeOfJob(action.playbookJobId)));
      await announce(system);
    },
  } satisfies Partial<Store>;
}

/** Fires each inject at its minute, and nudges the ranges that have an action to run. */
export const keepInjects = (services: ExerciseServices, stopping: AbortSignal) =>
  keepTime(services, stopping, async () => {
    const next = await fireDue(services);
    const due = selectRuns(services.db)
      .innerJoin('ranges', 'ranges.teamId', 'teams.id')
      .select('ranges.id')
      .distinct()
      .where(isUnfinishedAt(services.now()));
    for (const { id } of await due.execute()) services.reconciler.nudge(id);
    return next;
  });
