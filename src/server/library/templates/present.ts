import type {
  Template,
  TemplateSummary,
  TemplateVersion,
} from '../../../contract/library/templates/entities.ts';
import { hourlyCost } from '../../../contract/ranges/systems/specs.ts';
import type { Provider } from '../../../engine/provider.ts';
import { priceOf } from '../../hosts/registry/hosts.ts';
import type { Actor } from '../../platform/access/policy.ts';
import { canEditTemplate } from '../../platform/access/template-access.ts';
import type { Blueprint, BlueprintSystem } from '../../platform/database/tables/blueprint.ts';
import type { TemplateRow } from '../../platform/database/tables/captures.ts';
import type { StoredCredential } from '../../platform/database/tables/range-parts.ts';
import { openValues, type Secrets } from '../../platform/secrets.ts';
import { adminBoxOf } from '../../ranges/launch/blueprint.ts';
import { partsAtLaunch, runsScriptAtLaunch } from '../../ranges/model/parts.ts';
import { presentParameters } from '../../ranges/scripts/parameters.ts';
import type { RangeServices } from '../../ranges/services.ts';
import { newestVersion, stateOf, type Version, versionsOf } from './versions.ts';

function loginInWords(system: string, entry: StoredCredential) {
  const held = [
    entry.sealedPassword && 'password',
    entry.sealedSftpPassword && 'SFTP password',
    entry.sealedKey && 'private key',
  ].filter(Boolean);
  const account = [entry.domain, entry.username].filter(Boolean).join('\\') || entry.protocol;
  return held.length > 0 ? `${account} on ${system} (${held.join(', ')})` : [];
}

/** The secrets that whoever launches a blueprint gets with it, by name and without their values. */
function revealedBy(
  secrets: Secrets,
  { systems, sealedVariables }: Pick<Blueprint, 'systems' | 'sealedVariables'>,
): Template['Reveals'] {
  const valued = (sealed: string | null | undefined) =>
    Object.entries(openValues(secrets, sealed)).flatMap(([name, value]) => (value === '' ? [] : name));
  const logins = systems.flatMap(({ name, credentials }) =>
    [credentials?.console ?? [], credentials?.cached ?? []]
      .flat()
      .flatMap((entry) => loginInWords(name, entry)),
  );
  return {
    Logins: [...new Set(logins)],
    Parameters: valued(sealedVariables).toSorted(),
    PlaybookVariables: systems.flatMap(({ name, playbooks = [] }) =>
      playbooks.flatMap((playbook) => valued(playbook.sealedVariables).map((key) => `${key} on ${name}`)),
    ),
    Scripts: systems.flatMap(({ name, script }) => (script ? name : [])),
    Disks: systems.flatMap(({ name, savedDiskId }) => (savedDiskId ? name : [])),
  };
}

export function presentSummary(
  actor: Actor,
  template: TemplateRow,
  versions: Version[],
  uses: string[],
): TemplateSummary {
  const canEdit = canEditTemplate(actor, template);
  const newest = versions.find(({ status }) => status === 'ready');
  const { state, failure } = stateOf(template, versions);
  const { createdAt } = newest ?? template;
  return {
    id: template.id,
    name: template.name,
    description: template.description,
    date: createdAt.toISOString(),
    timestamp: createdAt.getTime(),
    public: template.isPublic,
    shared: template.shared,
    pending: state === 'pending',
    state,
    failure,
    version: newest?.version,
    usedBy: canEdit ? uses : [],
    abilities: { canEdit },
  };
}

export const presentVersion = (row: Version): TemplateVersion => ({
  Version: row.version,
  CreateDate: row.createdAt.getTime(),
  Pending: row.status === 'pending',
  Failure: row.failure ?? undefined,
  Bytes: row.bytes,
});

/** Every launch adds the Admin Box that its host has. */
function systemsIn(blueprint: Blueprint, provider: Provider | undefined) {
  const own = blueprint.systems.map((system) => ({ ...system, adminBox: false }));
  return provider ? [{ ...adminBoxOf(provider, blueprint), script: undefined, playbooks: [] }, ...own] : own;
}

function scriptAtLaunch(system: Pick<BlueprintSystem, 'script' | 'savedDiskId'>) {
  if (!system.script || !runsScriptAtLaunch(system)) return undefined;
  const { builds, personalises } = partsAtLaunch(system);
  return { Type: system.script.type, After: system.script.after, Builds: builds, Personalises: personalises };
}

export async function presentTemplate(
  { db, providers, secrets }: RangeServices,
  actor: Actor,
  template: TemplateRow,
): Promise<Template> {
  const canEdit = canEditTemplate(actor, template);
  const versions = await versionsOf(db, [template.id]);
  const { blueprint, version } = (await newestVersion(db, template.id)) ?? {};
  const shares = db
    .selectFrom('templateShares')
    .leftJoin('templates', 'templates.id', 'copyId')
    .select(['email', 'copyFailure'])
    .where('templateId', '=', template.id)
    .orderBy('email');
  const provider = providers.get(template.host);
  const types = provider?.types ?? [];
  const systems = blueprint ? systemsIn(blueprint, provider) : [];
  const total = (resource: 'RAM' | 'vCPU') => ({
    usage: systems.reduce((sum, { type }) => sum + (types.find(({ Id }) => Id === type)?.[resource] ?? 0), 0),
  });
  const { state, failure } = stateOf(template, versions);

  return {
    Id: template.id,
    Name: template.name,
    Description: template.description,
    State: state,
    Failure: failure,
    Version: version,
    Versions: versions.map(presentVersion),
    VpcCidr: blueprint?.cidr,
    Subnets: blueprint?.subnets.map(({ name, cidr }) => ({ Name: name, CidrBlock: cidr })) ?? [],
    Systems: systems.map((system) => ({
      Name: system.name,
      Hostname: system.hostname,
      OS: system.os,
      Type: system.type,
      DiskSize: system.diskGb,
      IpAddress: system.addresses[0] ?? '',
      Cost: hourlyCost(priceOf(types, system), system.diskGb),
      AdminBox: system.adminBox,
      Attacker: system.attacker,
      LaunchScript: scriptAtLaunch(system),
      LaunchPlaybooks: system.playbooks?.map(({ name }) => name) ?? [],
    })),
    LaunchScriptParams: presentParameters(secrets, blueprint ?? {}),
    resources: { RAM: total('RAM'), vCPU: total('vCPU') },
    Locked: template.locked,
    Own: template.ownerId === actor.userId,
    Shared: template.shared,
    IsPublic: template.isPublic,
    SharedWith: canEdit
      ? (await shares.execute()).map(({ email, copyFailure }) => ({
          email,
          failed: copyFailure ? true : undefined,
        }))
      : [],
    Reveals: revealedBy(secrets, blueprint ?? { systems: [] }),
    abilities: { canEdit },
  };
}
