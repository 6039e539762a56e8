import { ApiError } from '../../../contract/errors.ts';
import type * as api from '../../../contract/exercises/team-ranges/endpoints.ts';
import type { Demand, Rehearsal } from '../../../contract/exercises/team-ranges/entities.ts';
import { GIGABYTE } from '../../../contract/units.ts';
import { providerOf } from '../../hosts/registry/hosts.ts';
import { type Db, updateRow } from '../../platform/database/database.ts';
import type { RangeRow } from '../../platform/database/tables/ranges.ts';
import { resourcesOf } from '../../ranges/model/limits.ts';
import { systemsOf } from '../../ranges/model/systems.ts';
import { CAPTURE_BYTES } from '../../ranges/saved-disks/storage.ts';
import { teamNotFound } from '../model/teams.ts';
import type { ExerciseServices, Handler } from '../services.ts';
import { launchTeam } from './launch.ts';
import { progressOf } from './progress.ts';
import { announceProgress } from './queue.ts';

/** What is measured is a range that nobody works in yet. */
const MARGIN = 1.25;

export const rehearse: Handler<typeof api.rehearse> = async (services, { actor, event, input }) => {
  const { db } = services;
  const teams = await progressOf(db, event.id, input.teamId);
  const chosen = teams.find(({ range }) => !range) ?? teams[0];
  if (!chosen) throw input.teamId ? teamNotFound() : new ApiError('wrong_state', 'Add a team first');
  const started = await launchTeam(services, chosen.team, actor.userId);
  await updateRow(db, 'events', event.id, { rehearsalRangeId: started.VpcId });
  announceProgress(services, event.id);
  return started;
};

type Supply = Omit<Demand, 'Needed'>;

/** The range's disks include its `original` snapshot, which every team gets its own of. */
async function measured(services: ExerciseServices, range: RangeRow): Promise<Supply[]> {
  const footprint = await providerOf(services, range.host).machine?.footprint(range.id);
  if (!footprint) return [];
  const { used, spare } = footprint;
  const original = await services.db
    .selectFrom('snapshots')
    .innerJoin('captures', 'captures.id', 'snapshots.captureId')
    .select(CAPTURE_BYTES)
    .where('snapshots.rangeId', '=', range.id)
    .where('purpose', '=', 'original')
    .executeTakeFirst();
  const disk = used.disk + (original?.bytes ?? 0);
  return [
    { Resource: 'Memory', PerTeam: Math.ceil(used.memory * MARGIN), Available: spare.memory },
    { Resource: 'Disk', PerTeam: Math.ceil(disk * MARGIN), Available: spare.disk },
  ];
}

async function limited(db: Db, range: RangeRow): Promise<Supply[]> {
  const { RAM, vCPU } = await resourcesOf(db, range.organisationId);
  const systems = await systemsOf(db, range.id);
  const against = (Resource: Demand['Resource'], { usage, limit }: typeof RAM, column: 'ramGb' | 'vcpu') => {
    if (limit === undefined) return [];
    const unit = column === 'ramGb' ? GIGABYTE : 1;
    const PerTeam = unit * systems.reduce((sum, system) => sum + system[column], 0);
    return [{ Resource, PerTeam, Available: unit * Math.max(0, limit - usage) }];
  };
  return [...against('RAM limit', RAM, 'ramGb'), ...against('vCPU limit', vCPU, 'vcpu')];
}

async function launchMsOf(db: Db, range: RangeRow) {
  const launch = await db
    .selectFrom('operations')
    .select(['startedAt', 'endedAt'])
    .where((operation) => operation.and({ rangeId: range.id, title: 'Launch', status: 'succeeded' }))
    .executeTakeFirst();
  return launch?.endedAt ? launch.endedAt.getTime() - launch.startedAt.getTime() : undefined;
}

async function report(
  services: ExerciseServices,
  range: RangeRow,
  OtherTeams: number,
): Promise<Rehearsal['Report']> {
  const supplies = [...(await measured(services, range)), ...(await limited(services.db, range))];
  const room = Math.min(
    ...supplies.map(({ PerTeam, Available }) => (PerTeam > 0 ? Math.floor(Available / PerTeam) : Infinity)),
  );
  return {
    LaunchMs: await launchMsOf(services.db, range),
    OtherTeams,
    RoomFor: Number.isFinite(room) ? room : undefined,
    Fits: room >= OtherTeams,
    Demands: supplies.map((supply) => ({ ...supply, Needed: supply.PerTeam * OtherTeams })),
  };
}

export const getRehearsal: Handler<typeof api.getRehearsal> = async (services, { event }) => {
  const teams = event.rehearsalRangeId ? await progressOf(services.db, event.id) : [];
  const { range, shown } = teams.find((each) => each.range?.id === event.rehearsalRangeId) ?? {};
  if (!range || !shown) return {};
  const others = teams.filter((each) => each.range !== range && each.shown.Systems.Running === 0).length;
  return {
    Rehearsal: {
      Team: shown,
      LaunchTime: range.createdAt.getTime(),
      Report: shown.State === 'Ready' ? await report(services, range, others) : undefined,
    },
  };
};
