// Finds a system of a team's range for a check or an inject, and tells our trouble from the team's.
import type { Duplex } from 'node:stream';
import type { TeamScript } from '../../../contract/flags/scripts.ts';
import type { SystemState } from '../../../contract/systems/states.ts';
import type { Work } from '../../../engine/provider.ts';
import { runScript } from '../../../engine/scripts.ts';
import type { Db } from '../../platform/database/database.ts';
import { openValues } from '../../platform/sealed-values.ts';
import type { Services } from '../../platform/services.ts';
import { providerOf } from '../hosting/hosts.ts';
import { pinFirstHostKey } from '../systems/first-host-key.ts';
import { adminBoxOn } from '../systems/present.ts';
import { type FullSystem, primaryAddressOf, systemsOf } from '../systems/queries.ts';
import { rangesOfTeams } from './progress.ts';

export const SSH_PORT = 22;

const STOPPED: readonly SystemState[] = ['stopped', 'stopping'];

/** Why the system cannot be reached. `theirs` if the team brought that about. */
export interface Obstacle {
  obstacle: string;
  theirs: boolean;
}

const ours = (obstacle: string): Obstacle => ({ obstacle, theirs: false });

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

export async function siteOf(services: Services, teamId: string, address: string) {
  const range = await rangesOfTeams(services.db, [{ id: teamId }]).executeTakeFirst();
  if (!range || range.deletion) return ours('The range is not launched');
  if (!range.networkMade || range.failure) return ours("The range's network is not ready");

  const systems = await systemsOf(services.db, range.id);
  const outageOf = async (culprit: FullSystem | undefined, obstacle: string): Promise<Obstacle> => ({
    obstacle,
    theirs: culprit !== undefined && (await isTeamsDoing(services.db, teamId, culprit)),
  });
  if (!adminBoxOn(systems))
    return outageOf(
      systems.find(({ adminBox }) => adminBox),
      'The Admin Box is off',
    );
  const system = systems.find(({ interfaces }) => interfaces.some((each) => each.address === address));
  if (!system || system.deleted) return ours(`The range has no system at ${address}`);
  if (system.state !== 'running')
    return outageOf(system, `${address} is ${STOPPED.includes(system.state) ? 'stopped' : 'not ready'}`);

  const dial = (port: number) => providerOf(services, range.host).dial(range.id, address, port);

  const isOpenToNeighbours = (port: number) =>
    providerOf(services, range.host).isOpenToNeighbours?.(range.id, address, port);
  const neighbours = systems
    .filter((other) => other !== system && !other.adminBox && other.state === 'running')
    .toSorted((a, b) => Number(b.attacker) - Number(a.attacker))
    .map(primaryAddressOf);

  /** As root, over a connection that the caller has dialled and will close. */
  async function runAsRoot(connection: Duplex, { ScriptType, Script }: TeamScript, work: Work) {
    const target = { rangeId, address };
    const variables = openValues(services.secrets, sealedVariables);
    const hostPublicKey = knownKey || (await pinFirstHostKey(services, { host }, systemId, target));
    return runScript(
      { dial: () => Promise.resolve(connection) },
      { ...target, hostPublicKey, privateKey: services.secrets.open(sealedPrivateKey) },
      { type: ScriptType === 'SSH' ? 'ssh' : 'powershell', source: Script, variables },
      work,
    );
  }

  const { id: rangeId, host, sealedPrivateKey, sealedVariables } = range;
  const { id: systemId, hostPublicKey: knownKey, diskGeneration } = system;
  return { rangeId, systemId, address, diskGeneration, neighbours, dial, isOpenToNeighbours, runAsRoot };
}

export type Site = Exclude<Awaited<ReturnType<typeof siteOf>>, Obstacle>;

/** A team's system may print anything, and PostgreSQL takes neither a NUL nor half a character. */
export const storable = (text: string) => text.replaceAll('\0', '\uFFFD').toWellFormed();
