// Brings every team up to date with the injects that have fired. Like the reconciler, it is told nothing and rereads.
import { sql } from 'kysely';
import pLimit from 'p-limit';
import type { RunStatus } from '../../../contract/injects/entities.ts';
import { managesEvent } from '../../access/event-access.ts';
import type { Db } from '../../platform/database/database.ts';
import type { Services } from '../../platform/services.ts';
import { keepTime } from '../events/timekeeper.ts';
import { storable } from '../team-ranges/site.ts';
import { followPlaybook, INTERRUPTED, type Progress, runAction } from './action.ts';
import { reopenWiped } from './again.ts';
import { fireDue } from './fire.ts';
import { openAction } from './lists.ts';

const RUNS_AT_ONCE = 64;
const LOOK_AGAIN_MS = 5000;
const KEPT_OUTPUT = 8 * 1024;

export const STATUS = sql<RunStatus>`coalesce(run.status, 'waiting')`;

/** Every team, with each fired inject that has an action. */
export const selectRuns = (db: Db) =>
  db
    .selectFrom('injects')
    .innerJoin('teams', 'teams.eventId', 'injects.listId')
    .leftJoin('injectRuns as run', (join) =>
      join.onRef('run.injectId', '=', 'injects.id').onRef('run.teamId', '=', 'teams.id'),
    )
    .where('firedAt', 'is not', null)
    .where('sealedAction', 'is not', null);

/** Nothing starts in a pause or after the end, but what has started is followed to its own end. */
const unfinishedRuns = ({ db, now }: Services) =>
  selectRuns(db)
    .innerJoin('events', 'events.id', 'injects.listId')
    .select([
      'injects.id as injectId',
      'teams.id as teamId',
      'teams.eventId',
      'organisationId',
      'sealedAction',
    ])
    .select(['playbookJobId', 'reason', STATUS.as('status')])
    .where(
      sql<boolean>`(run.status = 'running' or (${STATUS} = 'waiting' and ${now()} between starts_at and ends_at
        and not jsonb_path_exists(pauses, '$[*] ? (!exists(@.To))')))`,
    )
    .$narrowType<{ sealedAction: string }>()
    .orderBy('firedAt')
    .orderBy('minute')
    .orderBy('position')
    .execute();

type Unfinished = Awaited<ReturnType<typeof unfinishedRuns>>[number];

async function store({ db, changes, now }: Services, row: Unfinished, progress: Progress) {
  const { status, reason = '', output = '', playbookJobId = null, target } = progress;
  // It selects, so that a team or an inject that has just been deleted is passed over.
  await sql`
    insert into inject_runs (inject_id, team_id, status, reason, output, playbook_job_id, changed_at,
      address, system_id, disk_generation)
    select injects.id, teams.id, ${status}, ${storable(reason)}, ${storable(output.slice(-KEPT_OUTPUT))},
      ${playbookJobId}, ${now()},
      ${target?.address ?? null}, ${target?.systemId ?? null}, ${target?.diskGeneration ?? null}
    from injects, teams where injects.id = ${row.injectId} and teams.id = ${row.teamId} for key share
    on conflict (inject_id, team_id) do update set status = excluded.status, reason = excluded.reason,
      output = excluded.output, playbook_job_id = excluded.playbook_job_id, changed_at = excluded.changed_at,
      address = coalesce(excluded.address, inject_runs.address),
      system_id = coalesce(excluded.system_id, inject_runs.system_id),
      disk_generation = coalesce(excluded.disk_generation, inject_runs.disk_generation)
  `.execute(db);
  changes.publishSoon({ topic: 'injects', id: row.eventId }, () =>
    Promise.resolve((actor) => managesEvent(actor, row)),
  );
}

/** Says whether the run has moved on. */
async function advance(services: Services, stopping: AbortSignal, row: Unfinished) {
  const note = (progress: Progress) => store(services, row, progress);
  const run = { services, stopping, teamId: row.teamId, note };
  let progress = INTERRUPTED;
  if (row.status === 'waiting')
    progress = await runAction(run, openAction(services.secrets, row.sealedAction));
  else if (row.playbookJobId) progress = await followPlaybook(run, row.playbookJobId);
  if (progress.status !== 'waiting' || progress.reason !== row.reason) await note(progress);
  return progress.status !== 'waiting';
}

export function keepInjects(services: Services, stopping: AbortSignal) {
  const slot = pLimit(RUNS_AT_ONCE);
  /** Each team's systems and injects that are in hand. On one system, injects run in the order that they fired. */
  const busy = new Set<string>();

  return keepTime(services, stopping, async ({ detach, wake }) => {
    const nextFiring = await fireDue(services);
    const watching = await reopenWiped(services.db, services.now());
    // A run that ends during the query may have been read as it was before.
    const taken = new Set(busy);
    const unfinished = await unfinishedRuns(services);
    for (const row of unfinished) {
      const { System } = openAction(services.secrets, row.sealedAction);
      const claims = [`${row.teamId} ${System}`, `${row.teamId} ${row.injectId}`];
      if (claims.some((claim) => taken.has(claim))) continue;
      for (const claim of claims) for (const set of [taken, busy]) set.add(claim);
      const release = () => claims.forEach((claim) => busy.delete(claim));
      const go = async () => !stopping.aborted && advance(services, stopping, row);
      // Following a playbook costs nothing, and may take half an hour.
      const work = row.status === 'running' ? go() : slot(go);
      detach(work.finally(release).then((moved) => moved && wake()));
    }
    return Math.min(
      nextFiring,
      watching || unfinished.length > 0 ? services.now().getTime() + LOOK_AGAIN_MS : Infinity,
    );
  });
}
