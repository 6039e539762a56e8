import { sql } from 'kysely';
import { BOOTING, type PowerState } from '../../../contract/ranges/systems/states.ts';
import type { DesiredPlaybookJob } from '../../../engine/desired.ts';
import { bringsOwnHostKey } from '../../../engine/host-keys.ts';
import { generateSshKey } from '../../../engine/ssh-keys.ts';
import type { Db, Tx } from '../../platform/database/database.ts';
import type { NewSystem } from '../../platform/database/tables/blueprint.ts';
import type { SystemRow } from '../../platform/database/tables/ranges.ts';
import type { Secrets } from '../../platform/secrets.ts';
import { credentialsOfImage } from './credentials.ts';
import { assertMayRun } from './restrictions.ts';

interface Interface {
  subnetId: string;
  address: string;
}

/** A range's systems with their interfaces, launch scripts and open playbook jobs, in the order that they were added. */
export const systemsOf = (db: Db, rangeId: string) =>
  db
    .selectFrom('systems')
    .leftJoin('launchScripts as script', 'script.systemId', 'systems.id')
    .leftJoin('savedDisks', 'savedDisks.id', 'systems.savedDiskId')
    .selectAll('systems')
    .select('savedDisks.pullReference')
    .select(
      sql<Interface[]>`(
        select coalesce(json_agg(json_build_object('subnetId', subnet_id, 'address', address) order by position), '[]')
        from interfaces where system_id = systems.id
      )`.as('interfaces'),
    )
    .select(
      sql<(DesiredPlaybookJob & { playbookId: string })[]>`(
        select coalesce(json_agg(json_build_object(
          'id', id, 'playbookId', playbook_id, 'name', name, 'status', status, 'atLaunch', at_launch
        ) order by position), '[]')
        from playbook_jobs where system_id = systems.id and matters
      )`.as('playbookJobs'),
    )
    .select([
      'script.id as scriptId',
      'script.type as scriptType',
      'script.source as scriptSource',
      'script.setup as scriptSetup',
      'script.built as scriptBuilt',
      'script.status as scriptStatus',
      'script.afterSystemIds as scriptAfter',
      'script.repeatable as scriptRepeatable',
    ])
    .where('systems.rangeId', '=', rangeId)
    .orderBy('systems.position')
    .execute();

export type FullSystem = Awaited<ReturnType<typeof systemsOf>>[number];

export function scriptOf(system: FullSystem) {
  if (!system.scriptId || !system.scriptType || !system.scriptStatus) return undefined;
  return {
    id: system.scriptId,
    type: system.scriptType,
    status: system.scriptStatus,
    source: system.scriptSource ?? '',
    setup: system.scriptSetup ?? '',
    built: system.scriptBuilt ?? false,
    afterSystemIds: system.scriptAfter ?? [],
    repeatable: system.scriptRepeatable ?? false,
  };
}

export const scriptUnfinished = ({ scriptStatus }: FullSystem) =>
  scriptStatus === 'failed' || scriptStatus === 'interrupted';

export const primaryAddressOf = (system: Pick<FullSystem, 'interfaces'>) =>
  system.interfaces[0]?.address ?? '';

/** Addresses that a new interface cannot have. */
export const takenAddresses = (range: { attackerInterface: string }, systems: FullSystem[]) =>
  new Set([
    range.attackerInterface,
    ...systems.flatMap((system) => system.interfaces.map(({ address }) => address)),
  ]);

export const subnetsOf = (db: Db, rangeId: string) =>
  db
    .selectFrom('subnets')
    .selectAll()
    .where('rangeId', '=', rangeId)
    .orderBy(sql`cidr::inet`)
    .execute();

export function powerStateOf({ power, state }: Pick<SystemRow, 'power' | 'state'>): PowerState {
  if (state === 'stopping' || state === 'deleting') return 'stopping';
  if (power === 'off' || state === 'launch failed') return 'stopped';
  return BOOTING.includes(state) ? 'pending' : 'running';
}

export const adminBoxOn = (systems: Pick<SystemRow, 'adminBox' | 'power' | 'state'>[]) =>
  systems.some((system) => system.adminBox && powerStateOf(system) === 'running');

export interface Origin {
  rangeId: string;
  operationId: string;
  launchedBy: string | null;
}

/** Stores systems that are to be launched, each with an SSH host key of its own. */
export async function insertSystems(tx: Tx, secrets: Secrets, origin: Origin, systems: NewSystem[]) {
  const rows = systems.map(({ interfaces: _interfaces, credentials: given, playbooks, ...system }) => {
    const credentials = given ?? credentialsOfImage(system.imageId);
    const { publicKey, privateKey } = generateSshKey();
    return {
      ...system,
      ...origin,
      sourceDiskId: system.savedDiskId,
      credentials: credentials && JSON.stringify(credentials),
      playbooks: playbooks && JSON.stringify(playbooks),
      hostPublicKey: bringsOwnHostKey(system) ? '' : publicKey,
      sealedHostKey: secrets.seal(privateKey),
    };
  });
  const interfaces = systems.flatMap((system) =>
    system.interfaces.map((each, position) => ({
      ...each,
      position,
      systemId: system.id,
      rangeId: origin.rangeId,
    })),
  );
  await tx.insertInto('systems').values(rows).execute();
  await assertMayRun(tx, systems);
  await tx.insertInto('interfaces').values(interfaces).execute();
}
