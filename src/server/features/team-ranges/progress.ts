import type { RangeState } from '../../../contract/ranges/states.ts';
import { NO_ANSWER } from '../../../contract/systems/states.ts';
import type { TeamRange, TeamRangeState } from '../../../contract/team-ranges/entities.ts';
import { anyOf } from '../../platform/database/columns.ts';
import type { Db } from '../../platform/database/database.ts';
import type { TeamRow } from '../../platform/database/tables/events.ts';
import type { RangeRow, SystemRow } from '../../platform/database/tables/ranges.ts';
import { failureOf, type PlantingState, plantingsOf } from '../planting/present.ts';
import { rangeStateOf, SUMMARY_COLUMNS } from '../ranges/present.ts';
import { teamColour } from '../teams/roster.ts';

const SYSTEM_COLUMNS = [...SUMMARY_COLUMNS, 'name', 'failure', 'unreachable'] as const;
type System = Pick<SystemRow, (typeof SYSTEM_COLUMNS)[number]>;

const STATES: Record<RangeState, TeamRangeState> = {
  'Creating Network': 'Launching',
  'launching systems': 'Launching',
  'configuring systems': 'Launching',
  Starting: 'Launching',
  Running: 'Ready',
  Stopping: 'Stopping',
  Stopped: 'Stopped',
  Deleting: 'Deleting',
  Failed: 'Failed',
};

/** A team has at most one. */
export const rangesOfTeams = (db: Db, teams: { id: string }[]) =>
  db
    .selectFrom('ranges')
    .selectAll()
    .where('teamId', '=', anyOf(teams.map(({ id }) => id)))
    .where('deletion', 'is distinct from', 'forced');

/** Those that are not on their way out. */
export const rangesOfEvent = (db: Db, eventId: string) =>
  db.selectFrom('ranges').where('ranges.eventId', '=', eventId).where('deletion', 'is', null);

function byRange<Row extends { rangeId: string }>(rows: Row[]) {
  const groups = new Map<string, Row[]>();
  for (const row of rows) groups.set(row.rangeId, [...(groups.get(row.rangeId) ?? []), row]);
  return (range: RangeRow | undefined) => groups.get(range?.id ?? '') ?? [];
}

function stateOf(
  team: TeamRow,
  range: RangeRow | undefined,
  systems: System[],
  plantings: PlantingState[],
): Pick<TeamRange, 'State' | 'Failure'> {
  if (team.launchQueuedAt) return { State: 'Queued' };
  if (!range)
    return team.launchRefusal ? { State: 'Failed', Failure: team.launchRefusal } : { State: 'Not launched' };
  if (range.failure) return { State: 'Failed', Failure: range.failure };

  const State = STATES[rangeStateOf(range, systems)];
  if (State !== 'Ready' && State !== 'Stopped') return { State };
  const broken = systems.find(({ failure }) => failure);
  if (broken) return { State: 'Failed', Failure: `${broken.name}: ${broken.failure}` };
  if (State === 'Stopped') return { State, Failure: team.launchRefusal ?? undefined };
  if (systems.some(({ state }) => state === 'reverting')) return { State: 'Launching' };
  if (plantings.some(({ status }) => status === 'planting')) return { State: 'Planting flags' };
  const unplanted = plantings.find(({ status }) => status === 'failed');
  if (unplanted) return { State: 'Failed', Failure: `${unplanted.name}: ${failureOf(unplanted)}` };
  // The team may have shut out SSH itself, and goes on playing.
  const silent = systems.find(({ state, unreachable }) => state === 'running' && unreachable);
  return { State, Failure: silent && `${silent.name}: ${NO_ANSWER}` };
}

/** Where the range of each of an event's teams stands, or of one of them. */
export async function progressOf(db: Db, eventId: string, teamId?: string) {
  const teams = await db
    .selectFrom('teams')
    .selectAll()
    .where((team) => team.and({ eventId, id: teamId }))
    .orderBy('nameKey')
    .execute();
  const ranges = await rangesOfTeams(db, teams).execute();
  const rangeIds = ranges.map(({ id }) => id);
  const systemsIn = byRange(
    await db.selectFrom('systems').select(SYSTEM_COLUMNS).where('rangeId', '=', anyOf(rangeIds)).execute(),
  );
  const plantingsIn = byRange(await plantingsOf(db, rangeIds).execute());
  const rangeOf = new Map(ranges.map((range) => [range.teamId, range]));

  return teams.map((team) => {
    const range = rangeOf.get(team.id);
    const [systems, plantings] = [systemsIn(range), plantingsIn(range)];
    const machines = systems.filter(({ adminBox }) => !adminBox);
    const flagsThat = (are: PlantingState['status']) =>
      plantings.filter(({ status }) => status === are).length;
    const shown: TeamRange = {
      TeamId: team.id,
      Name: team.name,
      TeamColor: teamColour(team.number),
      VpcId: range?.id,
      ...stateOf(team, range, systems, plantings),
      Systems: {
        Running: machines.filter(({ state, unreachable }) => state === 'running' && !unreachable).length,
        Total: machines.length,
      },
      Flags: { Planted: flagsThat('planted'), Failed: flagsThat('failed'), Total: plantings.length },
    };
    return { team, range, shown };
  });
}

export type Progress = Awaited<ReturnType<typeof progressOf>>[number];
