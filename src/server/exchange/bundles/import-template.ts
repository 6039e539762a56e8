import { buffer } from 'node:stream/consumers';
import { ApiError } from '../../../contract/errors.ts';
import { HostUnavailableError, type Provider } from '../../../engine/provider.ts';
import { messageOf } from '../../../os/errors.ts';
import type { ExerciseServices } from '../../exercises/services.ts';
import { readyHostNamed } from '../../hosts/registry/hosts.ts';
import { midSentence } from '../../hosts/registry/names.ts';
import { insertTemplateOf } from '../../library/templates/public-templates.ts';
import type { Actor } from '../../platform/access/policy.ts';
import type { Tx } from '../../platform/database/database.ts';
import type { BlueprintSystem } from '../../platform/database/tables/blueprint.ts';
import { newId } from '../../platform/ids.ts';
import { sealValues } from '../../platform/secrets.ts';
import { putDocuments } from '../../ranges/documents/readmes.ts';
import { mapCredentials, sealCredential } from '../../ranges/model/credentials.ts';
import { assertPlaybooksOn } from '../../ranges/playbooks/catalog.ts';
import { storeContent } from '../../ranges/playbooks/contents.ts';
import { readPlaybook } from '../../ranges/playbooks/read-playbook.ts';
import { discardImportedDisks, insertImportedDisks } from '../../ranges/saved-disks/request.ts';
import { storageProblem } from '../../ranges/saved-disks/storage.ts';
import type { PortableSystem } from './blueprint-format.ts';
import { type PortableTemplate, refusal } from './format.ts';
import type { Bundle, StoredFiles } from './read.ts';

export interface Arrival {
  actor: Actor;
  bundle: Bundle;
  host: string | undefined;
  signal: AbortSignal;
  leftOut: Set<string>;
}

function typeOn(provider: Provider, { name, type, size }: PortableSystem, leftOut: Set<string>) {
  const { types } = provider;
  if (types.some(({ Id }) => Id === type)) return type;
  const match = size && types.find(({ RAM, vCPU }) => RAM >= size.RAM && vCPU >= size.vCPU);
  if (!match) throw refusal(`${name} is of the type ${type}, and ${midSentence(provider)} has none like it`);
  leftOut.add(`The system type ${type}. Its systems are of the type ${match.Id} here`);
  return match.Id;
}

function plainImageOn(provider: Provider, { name, imageId, os, diskGb }: PortableSystem) {
  const image = provider.images().find(({ Id }) => Id === imageId);
  if (!image)
    throw refusal(`${name} comes without a disk, and ${midSentence(provider)} has no image of ${os}`);
  return { kind: image.Kind, diskGb: Math.max(diskGb, image.DiskSize) };
}

/** Reads each as an upload would be read. What is stored and then not named is collected. */
async function storePlaybooks(
  { db, secrets }: ExerciseServices,
  { actor, bundle }: Arrival,
  systems: PortableSystem[],
) {
  const all = systems.flatMap(({ playbooks }) => playbooks);
  if (all.length > 0) await assertPlaybooksOn(db, actor.organisationId);
  const contentIds = new Map<string, string>();
  for await (const { digest, content } of bundle.playbookFiles()) {
    const archive = await buffer(content);
    for (const entry of new Set(all.filter(({ file }) => file === digest).map((each) => each.entry)))
      contentIds.set(digest + entry, await storeContent(db, await readPlaybook(archive, entry)));
  }
  return ({ file, entry, variables, ...rest }: PortableSystem['playbooks'][number]) => {
    const contentId = contentIds.get(file + entry);
    if (!contentId) throw new Error(`The playbook ${rest.name} was not stored`);
    return {
      ...rest,
      playbookId: newId('playbook'),
      contentId,
      sealedVariables: sealValues(secrets, variables),
    };
  };
}

async function assertRoom(tx: Tx, { organisationId }: Actor, bytes: number[]) {
  const total = bytes.reduce((sum, each) => sum + each, 0);
  const problem = total > 0 && (await storageProblem(tx, organisationId, total));
  if (problem) throw ApiError.onField('file', problem, 'conflict');
}

/** Checks a template against its host, and gives the steps that store it. No id comes from the bundle. */
export async function planTemplate(services: ExerciseServices, arrival: Arrival, template: PortableTemplate) {
  const { db, secrets } = services;
  const { actor, bundle, leftOut } = arrival;
  const { organisationId } = actor;
  const provider = await readyHostNamed(services, organisationId, arrival.host);
  const [host, diskTransfer] = [provider.id, provider.imports?.diskTransfer];

  const set = template.disks;
  const diskIds = set?.disks.map(() => newId('disk')) ?? [];
  if (diskIds.length > 0 && !diskTransfer)
    throw ApiError.onField(
      'Host',
      `${provider.name} starts only its own machine images, and cannot take this bundle's disks`,
    );
  // Layers only grow as they are unpacked, so this much is known not to fit.
  const packed = bundle.layerSizes.map(({ size }) => size);
  await db.transaction().execute((tx) => assertRoom(tx, actor, packed));

  const pin = await storePlaybooks(services, arrival, template.blueprint.systems);
  const systems = template.blueprint.systems.map((system): BlueprintSystem => {
    const { disk, size: _size, credentials, playbooks, ...plain } = system;
    return {
      ...plain,
      ...(disk === undefined
        ? plainImageOn(provider, system)
        : { kind: system.kind ?? 'container', savedDiskId: diskIds[disk] }),
      type: typeOn(provider, system, leftOut),
      credentials: mapCredentials(credentials, (entry) => sealCredential(secrets, entry)),
      playbooks: playbooks.map(pin),
    };
  });

  let disks: { diskId: string; bytes: number }[] = [];
  return {
    async bringDisks() {
      if (!set || !diskTransfer || diskIds.length === 0) return;
      const incoming = { set, diskIds, sent: bundle.layerSizes, content: bundle.layerContent() };
      disks = await diskTransfer.import(incoming, arrival).catch((error: unknown) => {
        throw error instanceof HostUnavailableError ? error : refusal(messageOf(error));
      });
    },

    discardDisks: () => discardImportedDisks(services, host, diskIds),

    async insert(tx: Tx, files: StoredFiles, name = template.name) {
      await assertRoom(
        tx,
        actor,
        disks.map(({ bytes }) => bytes),
      );
      await insertImportedDisks(tx, host, disks);
      const details = {
        organisationId,
        ownerId: actor.userId,
        host,
        name,
        description: template.description,
      };
      const { variables, fillings, ...network } = template.blueprint;
      const [sealedVariables, sealedFillings] = [
        sealValues(secrets, variables),
        sealValues(secrets, fillings),
      ];
      const made = await insertTemplateOf(
        tx,
        details,
        {
          ...network,
          sealedVariables,
          sealedFillings,
          systems,
        },
        diskIds,
      );
      await putDocuments(tx, made.captureId, files.documentsOf(template.documents).documents);
      return made.templateId;
    },
  };
}
