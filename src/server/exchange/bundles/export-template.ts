import type { Provider } from '../../../engine/provider.ts';
import type { ExerciseServices } from '../../exercises/services.ts';
import { providerOf } from '../../hosts/registry/hosts.ts';
import type { Filling } from '../../library/range-files/fillings.ts';
import { holdTemplate } from '../../library/templates/versions.ts';
import type { BlueprintSystem } from '../../platform/database/tables/blueprint.ts';
import { openValues, type Secrets } from '../../platform/secrets.ts';
import { mapCredentials, openCredential } from '../../ranges/model/credentials.ts';
import type { PortableSystem } from './blueprint-format.ts';
import { layerPath } from './format.ts';
import type { PackingList } from './packing-list.ts';

export interface TemplateExport {
  templateId: string;
  /** The newest when absent. */
  version?: number | null;
  withSecrets: boolean;
}

async function addDisks(list: PackingList, { imports, name }: Provider, systems: BlueprintSystem[]) {
  const diskTransfer = imports?.diskTransfer;
  const saved = systems.filter(({ savedDiskId }) => savedDiskId);
  if (saved.length > 0 && !diskTransfer)
    list.leftOut.add(
      `The disks of its systems. On ${name} they are machine images that only that account can start, and their blocks cannot be read out. Each system starts from its plain image instead, and runs its launch script and playbooks`,
    );
  if (saved.length === 0 || !diskTransfer) return { diskIds: [] };

  const diskIds = [...new Set(saved.flatMap(({ savedDiskId }) => savedDiskId ?? []))];
  const disks = await diskTransfer.describe(diskIds);
  for (const [layer, { bytes }] of disks.layers.entries())
    list.entries.set(layerPath(layer), { bytes, open: () => diskTransfer.exportLayer(diskIds, layer) });
  return { diskIds, disks };
}

type Opener = (sealed: string | null | undefined) => Record<string, string>;

async function addPlaybooks(
  { db }: ExerciseServices,
  list: PackingList,
  { playbooks = [] }: BlueprintSystem,
  open: Opener,
) {
  const added: PortableSystem['playbooks'] = [];
  for (const { name, contentId, sealedVariables } of playbooks) {
    const { archive, entry } = await db
      .selectFrom('playbookContents')
      .select(['archive', 'entry'])
      .where('id', '=', contentId)
      .executeTakeFirstOrThrow();
    added.push({ name, entry, variables: open(sealedVariables), file: await list.addBytes(archive) });
  }
  return added;
}

export async function exportTemplate(services: ExerciseServices, list: PackingList, wanted: TemplateExport) {
  const { template, blueprint, version, captureId } = await holdTemplate(
    services.db,
    wanted.templateId,
    wanted.version,
  );
  const provider = providerOf(services, template.host);
  const secrets: Secrets | undefined = wanted.withSecrets ? services.secrets : undefined;
  if (version > 1) list.leftOut.add(`The template's versions before version ${version}`);
  if (template.shared || template.isPublic) list.leftOut.add('Whom the template is shared with');
  if (!secrets && blueprint.systems.some(({ credentials }) => credentials?.console ?? credentials?.cached[0]))
    list.leftOut.add("The passwords and keys of the template's systems, which are its publisher's");

  function openVariables(sealed: string | null | undefined) {
    const values = openValues(services.secrets, sealed);
    if (secrets || !sealed) return values;
    list.leftOut.add(
      "The values of the template's parameters and playbook variables, which are its publisher's",
    );
    return Object.fromEntries(Object.keys(values).map((name) => [name, '']));
  }
  const { sealedVariables, sealedFillings, ...network } = blueprint;
  const fillings = secrets && sealedFillings ? openValues<Filling[]>(secrets, sealedFillings) : undefined;

  const { diskIds, disks } = await addDisks(list, provider, blueprint.systems);
  const places = new Map<string | undefined, number>(diskIds.map((diskId, place) => [diskId, place]));
  const systems: PortableSystem[] = [];
  for (const system of blueprint.systems) {
    const { savedDiskId, credentials, ...plain } = system;
    const type = provider.types.find(({ Id }) => Id === system.type);
    systems.push({
      ...plain,
      disk: places.get(savedDiskId),
      size: type && { RAM: type.RAM, vCPU: type.vCPU },
      credentials: mapCredentials(credentials, (entry) => openCredential(entry, secrets)),
      playbooks: await addPlaybooks(services, list, system, openVariables),
    });
  }
  return {
    name: template.name,
    description: template.description,
    blueprint: { ...network, variables: openVariables(sealedVariables), fillings, systems },
    disks,
    documents: await list.addDocuments(captureId),
  };
}
