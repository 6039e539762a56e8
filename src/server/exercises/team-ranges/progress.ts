import { NO_TEAM } from '../../../contract/exercises/events/states.ts';
import type { getRangeDetails as endpoint } from '../../../contract/exercises/team-ranges/endpoints.ts';
import type { TeamRange, TeamRangeState } from '../../../contract/exercises/team-ranges/entities.ts';
import type { RangeState } from '../../../contract/ranges/lifecycle/states.ts';
import type { System } from '../../../contract/ranges/systems/entities.ts';
import { NO_ANSWER } from '../../../contract/ranges/systems/states.ts';
import { managesEvent } from '../../platform/access/event-access.ts';
import type { Actor } from '../../platform/access/policy.ts';
import { anyOf, type Db } from '../../platform/database/database.ts';
import type { TeamRow } from '../../platform/database/tables/events.ts';
import type { RangeRow, SystemRow } from '../../platform/database/tables/ranges.ts';
import { presentRange, rangeStateOf, SUMMARY_COLUMNS } from '../../ranges/lifecycle/present.ts';
import { teamColour } from '../model/roster.ts';
import { rangesOfTeams } from '../model/team-ranges.ts';
import type { Contest } from '../scoring/contest.ts';
import type { Handler } from '../services.ts';
import { failureOf, plantingsOf, type PlantingState } from './planting.ts';

const SYSTEM_COLUMNS = [...SUMMARY_COLUMNS, 'name', 'failure', 'unreachable'] as const;
type TeamSystem = Pick<SystemRow, (typeof SYSTEM_COLUMNS)[number]>;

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

function byRange<Row extends { rangeId: string }>(rows: Row[]) {
  const groups = new Map<string, Row[]>();
  for (const row of rows) groups.set(row.rangeId, [...(groups.get(row.rangeId) ?? []), row]);
  return (range: RangeRow | undefined) => groups.get(range?.id ?? '') ?? [];
}

function stateOf(
  team: TeamRow,
  range: RangeRow | undefined,
  systems: TeamSystem[],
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

const eventFieldsOf = (
  { event, flags, teams, teamOfUser }: Contest,
  actor: Actor,
  teamId: string | undefined,
) => ({
  EventId: event.id,
  EventName: event.name,
  TeamName: teams.get(teamId ?? '')?.PublicName,
  SelfLaunch: event.selfLaunch,
  SelfReset: event.selfReset,
  Scoring: flags.size > 0 && (managesEvent(actor, event) || teamOfUser.has(actor.userId)),
});

/** The one that the event's scenario names, or else the first that is open to participants. */
function participantSystemOf({ event }: Contest, systems: System[]) {
  const open = systems.filter(({ Attacker, ConsoleProtocol }) => Attacker && ConsoleProtocol);
  const isNamed = ({ NetworkInterfaces }: System) =>
    NetworkInterfaces.some(({ IpAddress }) => IpAddress === event.participantSystem);
  return open.find(isNamed) ?? open[0];
}

export const getRangeDetails: Handler<typeof endpoint> = async (services, call) => {
  const { actor } = call;
  if ('range' in call) {
    const { eventId, teamId } = call.range;
    const range = await presentRange(services, call);
    const contest = eventId && teamId && (await services.contests.get(eventId));
    if (!contest) return range;
    const ParticipantInstanceId = participantSystemOf(contest, range.Systems)?.InstanceId;
    return { ...range, ...eventFieldsOf(contest, actor, teamId), ParticipantInstanceId };
  }

  const { contest, event, team } = call;
  const launch = await services.db
    .selectFrom('teams')
    .select(['launchQueuedAt', 'launchRefusal'])
    .where('id', '=', team?.TeamId ?? NO_TEAM)
    .executeTakeFirst();
  return {
    ...eventFieldsOf(contest, actor, team?.TeamId),
    TeamId: team?.TeamId ?? NO_TEAM,
    HasTemplate: event.templateId !== null,
    Pending: Boolean(launch?.launchQueuedAt),
    Failure: launch?.launchRefusal ?? undefined,
    Systems: [],
  };
};
