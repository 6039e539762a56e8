import { type RawBuilder, sql } from 'kysely';
import { isWindows } from '../../../contract/ranges/systems/specs.ts';
import { type DesiredRange, type DesiredSystem, withVersions } from '../../../engine/desired.ts';
import type { NetworkSpec } from '../../../engine/provider.ts';
import type { RangeRow } from '../../platform/database/tables/ranges.ts';
import { openValues, type Secrets } from '../../platform/secrets.ts';
import { scriptToRun } from '../model/parts.ts';
import { type FullSystem, primaryAddressOf, scriptOf, subnetsOf, systemsOf } from '../model/systems.ts';
import type { RangeServices } from '../services.ts';
import { PENDING_CAPTURES } from './captures.ts';
import { ownersOfSavedDisks } from './disks.ts';
import { HAS_VPN_CONFIGS, loadVpn } from './network.ts';

export interface Sources extends Pick<RangeServices, 'db' | 'secrets' | 'now' | 'config'> {
  /** The way out for a range whose Internet switch is on. */
  egress: () => Promise<NetworkSpec['egress']>;
  /** What an event wants done in a team's range. `column` is read with the range's row, and `read` makes sense of it. */
  teamWork: {
    column: () => RawBuilder<unknown>;
    read: (column: unknown, systems: FullSystem[]) => Pick<DesiredRange, 'plantings' | 'actions'>;
  };
}

/** A domain's account is not the machine's to set. */
function loginOf(secrets: Secrets, { kind, credentials: { console: entry } }: FullSystem) {
  if (kind !== 'vm' || !entry?.sealedPassword || entry.domain) return undefined;
  return { username: entry.username, password: secrets.open(entry.sealedPassword) };
}

function desiredSystem(
  secrets: Secrets,
  range: RangeRow,
  system: FullSystem,
  diskOwners: string[],
): DesiredSystem {
  const { id, imageId, savedDiskId, diskGeneration, diskGb, type, ramGb, vcpu, kernelAccess } = system;
  const script = scriptOf(system);
  const spec = {
    id,
    kind: system.kind,
    imageId,
    savedDiskId,
    ownsSavedDisk: diskOwners.includes(id) || undefined,
    diskGeneration,
    diskGb,
    type,
    ramGb,
    vcpu,
    kernelAccess,
    hostname: system.hostname,
    domain: range.domain,
    dnsServers: range.dnsServers,
    interfaces: system.interfaces,
    authorizedKey: range.publicKey,
    hostKey: secrets.open(system.sealedHostKey),
    login: loginOf(secrets, system),
  };
  return {
    id,
    rangeId: range.id,
    revision: system.revision,
    settled: system.settled,
    failed: system.failure !== null,
    operationId: system.operationId,
    name: system.name,
    adminBox: system.adminBox,
    windows: isWindows(system.os),
    on: system.power === 'on',
    deleted: system.deleted,
    launched: system.launched,
    unreachable: system.unreachable,
    diskMade: system.madeGeneration === diskGeneration,
    state: system.state,
    spec: withVersions(spec, system.boot),
    hostPublicKey: system.hostPublicKey,
    script: script && { ...script, source: scriptToRun(script) },
    playbookJobs: system.playbookJobs,
    pull:
      savedDiskId && system.pullReference
        ? { diskId: savedDiskId, reference: system.pullReference }
        : undefined,
  };
}

/**
 * Reads all that is wanted of a range. There is no transaction, so the order matters: whatever carries a
 * revision or an operation is read before its details, which can then only be newer, never older.
 */
export async function loadRange(sources: Sources, rangeId: string): Promise<DesiredRange | undefined> {
  const { db, secrets, egress, teamWork } = sources;
  const open = await db
    .selectFrom('operations')
    .select('id')
    .where('rangeId', '=', rangeId)
    .where('status', '=', 'running')
    .execute();
  const range = await db
    .selectFrom('ranges')
    .selectAll()
    .select([
      PENDING_CAPTURES,
      HAS_VPN_CONFIGS,
      sql`case when ranges.team_id is not null then ${teamWork.column()} end`.as('teamWork'),
    ])
    .where('id', '=', rangeId)
    .executeTakeFirst();
  if (!range) return undefined;
  const systems = await systemsOf(db, rangeId);
  const subnets = await subnetsOf(db, rangeId);
  const diskOwners = systems.some(({ kind }) => kind === 'vm') ? await ownersOfSavedDisks(db, rangeId) : [];
  const adminBox = systems.find((system) => system.adminBox);
  // The range went between the reads.
  if (!adminBox) return undefined;

  return {
    id: range.id,
    revision: range.revision,
    settled: range.settled,
    failed: range.failure !== null,
    operationId: range.operationId,
    host: range.host,
    deleting: range.deletion !== null,
    networkMade: range.networkMade,
    network: {
      cidr: range.cidr,
      subnets: subnets.map(({ id, cidr, inbound, outbound }) => ({ id, cidr, inbound, outbound })),
      domain: range.domain,
      dnsServers: range.dnsServers,
      egress: range.internet ? await egress() : null,
      adminBox: { address: primaryAddressOf(adminBox), on: adminBox.power === 'on' },
      hosts: systems
        .filter(({ interfaces }) => interfaces.length > 0)
        .map(({ hostname, interfaces }) => ({
          hostname,
          addresses: interfaces.map(({ address }) => address),
        })),
    },
    systems: systems.map((system) => desiredSystem(secrets, range, system, diskOwners)),
    captures: range.captures,
    ...(range.teamWork ? teamWork.read(range.teamWork, systems) : { plantings: [], actions: [] }),
    vpn: range.hasVpnConfigs ? await loadVpn(sources, range) : undefined,
    privateKey: secrets.open(range.sealedPrivateKey),
    variables: openValues(secrets, range.sealedVariables),
    openOperationIds: open.map(({ id }) => id),
  };
}
