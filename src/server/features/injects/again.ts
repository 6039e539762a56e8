// A reset or a new launch wipes what an inject did to a system, so the inject runs there again.
import { sql } from 'kysely';
import type { Db } from '../../platform/database/database.ts';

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

/** Puts wiped runs back to waiting, and says whether an event that is on has any run that a reset could wipe. */
export async function reopenWiped(db: Db, now: Date) {
  const { rows } = await sql<{ watching: boolean }>`
    with ended as (
      select run.inject_id, run.team_id, ${WIPED} as wiped
      from inject_runs run join teams on teams.id = run.team_id join events on events.id = teams.event_id
      where run.status in ('done', 'failed') and ${now} between starts_at and ends_at
    ), reopened as (
      update inject_runs set status = 'waiting', again = true, reason = '', output = '', changed_at = ${now}
      where (inject_id, team_id) in (select inject_id, team_id from ended where wiped)
    )
    select exists (select from ended) as watching`.execute(db);
  return rows[0]?.watching ?? false;
}

/** Whether a system is, for now, as if an inject that had hit it had never fired. */
export async function awaitsInjectAgain(db: Db, teamId: string, address: string) {
  const due = await db
    .selectFrom('injectRuns as run')
    .select('injectId')
    .where((run) => run.and({ teamId, address }))
    .where(sql<boolean>`(again and status in ('waiting', 'running') or ${WIPED})`)
    .executeTakeFirst();
  return due !== undefined;
}
