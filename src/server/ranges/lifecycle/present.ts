import type { RangeAbilities } from '../../../contract/access.ts';
import type { Range, RangeSummary } from '../../../contract/ranges/lifecycle/entities.ts';
import type { RangeState } from '../../../contract/ranges/lifecycle/states.ts';
import { regionOf } from '../../hosts/registry/names.ts';
import { abilitiesFrom } from '../../platform/access/document-access.ts';
import { type Actor, seesSystem } from '../../platform/access/policy.ts';
import type { RangeRow, SystemRow } from '../../platform/database/tables/ranges.ts';
import { presentDocuments } from '../documents/present.ts';
import { minutesLeft } from '../model/activity.ts';
import { presentApps } from '../model/apps.ts';
import { adminBoxOn, powerStateOf, subnetsOf, systemsOf } from '../model/systems.ts';
import { presentVpnParams } from '../network/routes.ts';
import { playbookFieldsOf } from '../playbooks/at-launch.ts';
import { snapshotsOf } from '../saved-disks/snapshots.ts';
import { parameterFields } from '../scripts/parameters.ts';
import type { RangeServices } from '../services.ts';
import { presentSystem } from '../systems/present.ts';
import { presentOwnConfigs } from '../vpn/queries.ts';

/** The columns of its systems that a range's summary is worked out from. */
export const SUMMARY_COLUMNS = [
  'rangeId',
  'adminBox',
  'attacker',
  'power',
  'state',
  'settled',
  'ramGb',
  'vcpu',
  'changedAt',
] as const;
type SummarySystem = Pick<SystemRow, (typeof SUMMARY_COLUMNS)[number]>;

/** `plantingFlags` comes with the rows of `visibleRanges`. */
type SummaryRange = RangeRow & { plantingFlags?: boolean };

export function rangeStateOf(range: SummaryRange, systems: SummarySystem[]): RangeState {
  if (range.failure) return 'Failed';
  if (range.deletion) return 'Deleting';
  if (!range.networkMade) return 'Creating Network';
  if (systems.some(({ state }) => state === 'pending')) return 'launching systems';
  if (systems.some(({ state }) => state === 'configuring')) return 'configuring systems';

  const powers = new Set(systems.map(powerStateOf));
  if (powers.has('pending')) return 'Starting';
  if (powers.has('running')) return range.plantingFlags ? 'configuring systems' : 'Running';
  return powers.has('stopping') ? 'Stopping' : 'Stopped';
}

/** The host's own words may name systems and addresses that a Limited user is meant to discover. */
const FAILED = 'This range has failed. Its editors can see why.';

export function presentSummary(
  range: SummaryRange,
  systems: SummarySystem[],
  abilities: RangeAbilities,
): RangeSummary {
  const seen = systems.filter((system) => seesSystem(abilities, system));
  const on = seen.filter((system) => powerStateOf(system) !== 'stopped');
  return {
    VpcId: range.id,
    Name: range.name,
    Description: range.description,
    State: rangeStateOf(range, systems),
    LastChange: Math.max(...[range, ...systems].map(({ changedAt }) => changedAt.getTime())),
    Pending: !range.failure && (range.plantingFlags || [range, ...systems].some(({ settled }) => !settled)),
    PartlyStopped: on.length > 0 && seen.some(({ state }) => state === 'stopped'),
    Failure: range.failure ? (abilities.canView ? range.failure : FAILED) : undefined,
    VpcCidr: range.cidr,
    Host: regionOf(range.host),
    SystemCount: seen.filter(({ adminBox }) => !adminBox).length,
    Legacy: range.locked,
    TeamSim: range.teamSim,
    EventId: range.eventId ?? undefined,
    TeamId: range.teamId ?? undefined,
    resources: {
      RAM: { usage: on.reduce((sum, { ramGb }) => sum + ramGb, 0) },
      vCPU: { usage: on.reduce((sum, { vcpu }) => sum + vcpu, 0) },
    },
    abilities,
  };
}

export async function presentRange(
  services: RangeServices,
  { actor, range, abilities }: { actor: Actor; range: RangeRow; abilities: RangeAbilities },
): Promise<Range> {
  const { config, db, now, providers } = services;
  const systems = await systemsOf(db, range.id);
  const visible = systems.filter((system) => seesSystem(abilities, system));
  const subnets = abilities.canView ? await subnetsOf(db, range.id) : [];
  const snapshots = abilities.canView ? await snapshotsOf(db, range) : undefined;
  const playbookFields = await playbookFieldsOf(services, range.organisationId, abilities);
  const connected = await db
    .selectFrom('rangeConnections')
    .select('userId')
    .where('rangeId', '=', range.id)
    .where('userId', '=', actor.userId)
    .executeTakeFirst();
  const launcher = abilities.canViewPermissions
    ? await db.selectFrom('users').select('name').where('id', '=', range.launchedBy).executeTakeFirst()
    : undefined;
  const minutes = minutesLeft(range, systems, now());

  return {
    ...presentSummary(range, systems, abilities),
    ...(await presentDocuments(services, range.id, abilitiesFrom(abilities))),
    Systems: visible.map((system) => ({
      ...presentSystem(providers.get(range.host), system, abilities),
      ...snapshots?.ofSystem(system),
      ...playbookFields(system),
    })),
    ...(snapshots?.ofRange ?? { Snapshots: [], FullLabSnapLimit: 0 }),
    ...parameterFields(services.secrets, abilities.canEdit ? range : {}),
    UnlaunchedSystems: visible.filter(({ launched }) => !launched).map(({ id }) => id),
    LabApps: await presentApps(db, range.id, { domain: range.domain, systems }, abilities),
    Subnets: subnets.map((subnet) => ({
      Id: subnet.id,
      Name: subnet.name,
      Description: subnet.description,
      CidrBlock: subnet.cidr,
      Admin: subnet.admin,
      Inbound: subnet.inbound,
      Outbound: subnet.outbound,
      Version: subnet.version,
    })),
    AdminBoxOn: adminBoxOn(systems),
    AttackerInterface: range.attackerInterface,
    Internet: range.internet,
    ContainsMalware: range.containsMalware || undefined,
    EgressOff: config.egress === 'off',
    AutoOff: range.autoOffHours,
    Minutes: minutes,
    Runtime: minutes,
    VPNConfigs: await presentOwnConfigs(db, range, actor.userId),
    VpnParams: presentVpnParams(range, abilities),
    DhcpParams: { Domain: range.domain, DnsServers: range.dnsServers },
    LaunchInfo: {
      Time: range.createdAt.getTime(),
      UserId: range.launchedBy ?? undefined,
      UserName: launcher?.name,
      Template: range.templateId ?? undefined,
      TemplateName: range.templateName ?? undefined,
      TemplateVersion: range.templateVersion ?? undefined,
    },
    Prompts: { connectToSystem: !connected },
    OperationId: range.operationId,
  };
}
