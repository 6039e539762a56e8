// Finds a system of a team's range for a check or an inject, and tells our trouble from the team's.
import type { Duplex } from 'node:stream';
import type { TeamScript } from '../../../contract/exercises/flags/scripts.ts';
import type { SystemState } from '../../../contract/ranges/systems/states.ts';
import type { Work } from '../../../engine/provider.ts';
import { runScript } from '../../../engine/scripts.ts';
import { providerOf } from '../../hosts/registry/hosts.ts';
import type { Db } from '../../platform/database/database.ts';
import { openValues } from '../../platform/secrets.ts';
import { adminBoxOn, type FullSystem, primaryAddressOf, systemsOf } from '../../ranges/model/systems.ts';
import { targetFor } from '../../ranges/systems/reach.ts';
import { rangesOfTeams } from '../model/team-ranges.ts';
import type { ExerciseServices } from '../services.ts';

export const SSH_PORT = 22;

const STOPPED: readonly SystemState[] = ['stopped', 'stopping'];

/** Why the system cannot be reached. `causedByTeam` if the team brought that about. */
export interface Obstacle {
  obstacle: string;
  causedByTeam: boolean;
}

const ourOutage = (obstacle: string): Obstacle => ({ obstacle, causedByTeam: false });

/** It went down from inside or was paused for filling the disk, or the last thing asked of it was asked by a member. */
async function isTeamsDoing(db: Db, teamId: string, system: FullSystem) {
  if (!system.launched) return false;
  if (system.fellAtRevision === system.revision || system.state === 'paused') return true;
  const member = await db
    .selectFrom('operations')
    .innerJoin('teamMembers', 'teamMembers.userId', 'operations.startedBy')
    .select('userId')
    .where('operations.id', '=', system.operationId)
    .where('teamId', '=', teamId)
    .executeTakeFirst();
  return member !== undefined;
}

export async function siteOf(services: ExerciseServices, teamId: string, address: string) {
  const range = await rangesOfTeams(services.db, [{ id: teamId }]).executeTakeFirst();
  if (!range || range.deletion) return ourOutage('The range is not launched');
  if (!range.networkMade || range.failure) return ourOutage("The range's network is not ready");

  const systems = await systemsOf(services.db, range.id);
  const outageOf = async (culprit: FullSystem | undefined, obstacle: string): Promise<Obstacle> => ({
    obstacle,
    causedByTeam: culprit !== undefined && (await isTeamsDoing(services.db, teamId, culprit)),
  });
  if (!adminBoxOn(systems))
    return outageOf(
      systems.find(({ adminBox }) => adminBox),
      'The Admin Box is off',
    );
  const system = systems.find(({ interfaces }) => interfaces.some((each) => each.address === address));
  if (!system || system.deleted) return ourOutage(`The range has no system at ${address}`);
  if (system.state !== 'running')
    return outageOf(system, `${address} is ${STOPPED.includes(system.state) ? 'stopped' : 'not ready'}`);

  const dial = (port: number) => providerOf(services, range.host).dial(range.id, address, port);

  const isOpenToNeighbours = (port: number) =>
    providerOf(services, range.host).machine?.isOpenToNeighbours(range.id, address, port);
  const neighbours = systems
    .filter((other) => other !== system && !other.adminBox && other.state === 'running')
    .toSorted((a, b) => Number(b.attacker) - Number(a.attacker))
    .map(primaryAddressOf);

  /** As root, over a connection that the caller has dialled and will close. */
  const runAsRoot = async (connection: Duplex, script: TeamScript, work: Work) =>
    runScript(
      { dial: () => Promise.resolve(connection) },
      await targetFor(services, range, system, { address }),
      { ...scriptToSend(script), variables: openValues(services.secrets, range.sealedVariables) },
      work,
    );

  return { address, neighbours, dial, isOpenToNeighbours, runAsRoot };
}

export const scriptToSend = ({ ScriptType, Script }: TeamScript) =>
  ({ type: ScriptType === 'SSH' ? 'ssh' : 'powershell', source: Script }) as const;

export type Site = Exclude<Awaited<ReturnType<typeof siteOf>>, Obstacle>;
