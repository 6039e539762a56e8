import { isDeepStrictEqual } from 'node:util';
import { ApiError } from '../../../contract/errors.ts';
import { DEFAULT_DISK_GB, diskSizeProblem } from '../../../contract/ranges/systems/specs.ts';
import type { Provider } from '../../../engine/provider.ts';
import { packTar } from '../../../os/tar.ts';
import type { Actor } from '../../platform/access/policy.ts';
import type { Db } from '../../platform/database/database.ts';
import type { BlueprintSystem } from '../../platform/database/tables/blueprint.ts';
import type { LaunchPlaybook } from '../../platform/database/tables/playbooks.ts';
import { readArchive } from '../../platform/files/archives.ts';
import { openValues, sealValues } from '../../platform/secrets.ts';
import { customImagesOf } from '../../ranges/images/catalog.ts';
import { nearestType } from '../../ranges/launch/placement.ts';
import { credentialsOfImage } from '../../ranges/model/credentials.ts';
import { assertPlaybooksOn, catalogOf, pinPlaybook } from '../../ranges/playbooks/catalog.ts';
import { storeContent } from '../../ranges/playbooks/contents.ts';
import { ARCHIVE_LIMITS, readPlaybook } from '../../ranges/playbooks/read-playbook.ts';
import type { RangeServices } from '../../ranges/services.ts';
import { sourceOf } from '../../ranges/systems/add.ts';
import { credentialsOf } from './credentials.ts';
import type { Folder } from './folder.ts';
import type { PlannedSystem } from './read.ts';

// The files of a stored playbook, as a range file writes and compares them.
export async function filesOfPlaybook(db: Db, { contentId }: LaunchPlaybook) {
  const { entry, archive } = await db
    .selectFrom('playbookContents')
    .select(['entry', 'archive'])
    .where('id', '=', contentId)
    .executeTakeFirstOrThrow();
  const files = await readArchive(archive, ARCHIVE_LIMITS);
  return { entry, files: files.toSorted((a, b) => (a.path < b.path ? -1 : 1)) };
}

/** An upload keeps the order of its archive, so the same files may have been stored under another id. */
async function sameContentAmong(db: Db, playbook: LaunchPlaybook, others: LaunchPlaybook[]) {
  const same = others.find(({ contentId }) => contentId === playbook.contentId);
  if (same || others.length === 0) return same;
  const wanted = await filesOfPlaybook(db, playbook);
  for (const other of others) if (isDeepStrictEqual(await filesOfPlaybook(db, other), wanted)) return other;
  return undefined;
}

type PlannedPlaybook = PlannedSystem['playbooks'][number];

/** No name of an image has the shape of `registry/name:tag`, `name@digest` or `ami-…`. */
export const isReference = (image: string) => /[/:@]|^ami-/.test(image);

/** The `playbookId` of one that is in no catalog. */
const PLAYBOOK_OF_FILE = 'file';

const sameName = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();

const refuse = (message: string) => new ApiError('invalid_input', message);

export async function createResolver(
  services: RangeServices,
  folder: Folder,
  actor: Actor,
  provider: Provider,
) {
  const { db, secrets } = services;
  const { organisationId } = actor;
  const images = [...provider.images(), ...(await customImagesOf(db, actor, provider.id))];
  const catalog = await catalogOf(db, organisationId).execute();

  /** A refusal gets the line of the field that caused it. A host that is away is not the file's fault. */
  async function atField<T>(at: PropertyKey[], find: () => T | Promise<T>) {
    try {
      return await find();
    } catch (error) {
      if (!(error instanceof ApiError) || error.code === 'hosting_unavailable') throw error;
      throw folder.yaml.refusal([[at, error.message]]);
    }
  }

  function imageNamed(image: string) {
    const byId = images.filter(({ Id }) => Id === image);
    const [found, ...others] =
      byId.length > 0 ? byId : images.filter(({ Name, Custom }) => Custom && sameName(Name, image));
    if (others.length > 0) throw refuse(`Several images are called "${image}". Give the id of one`);
    if (found) return { ImageId: found.Id };
    if (isReference(image)) return { ImageAmi: image };
    const offered = images.map(({ Id, Name, Custom }) => (Custom ? Name : Id)).join(', ');
    throw refuse(`There is no image "${image}". Choose one of: ${offered}. An OCI image needs its tag`);
  }

  const stored = new Map<string, { name: string; contentId: string }>();

  /** A folder is packed once for each playbook in it that is run, however many systems run that. */
  async function contentOf({ path, entry, files }: PlannedPlaybook) {
    const key = JSON.stringify([path, entry]);
    const earlier = stored.get(key);
    if (earlier) return earlier;
    const read = await readPlaybook(await packTar(files), entry);
    const content = { name: read.name || read.entry, contentId: await storeContent(db, read) };
    if (path) stored.set(key, content);
    return content;
  }

  /** A variable that the file leaves open takes the value that the system has for the same playbook. */
  function variablesOf({ at, variables }: PlannedPlaybook, former: LaunchPlaybook | undefined) {
    const kept = new Map(Object.entries(openValues(secrets, former?.sealedVariables)));
    const valued = Object.entries(variables).map(([name, given]) => {
      const value = given ?? kept.get(name);
      if (value !== undefined) return [name, value] as const;
      throw folder.yaml.refusal([[[...at, 'variables', name], 'Give this variable a value']]);
    });
    return sealValues(secrets, Object.fromEntries(valued));
  }

  async function playbookOf(playbook: PlannedPlaybook): Promise<LaunchPlaybook> {
    await assertPlaybooksOn(db, organisationId);
    const { catalog: wanted } = playbook;
    if (wanted === undefined) return { playbookId: PLAYBOOK_OF_FILE, ...(await contentOf(playbook)) };
    const found =
      catalog.find(({ id }) => id === wanted) ?? catalog.find(({ name }) => sameName(name, wanted));
    if (!found) throw refuse(`The catalog has no playbook "${wanted}"`);
    return pinPlaybook(db, organisationId, found.id);
  }

  /** All but the image, which may take a call to a registry. */
  async function settle(system: PlannedSystem, former: LaunchPlaybook[] = []) {
    const playbooks: LaunchPlaybook[] = [];
    const unmatched = new Set(former);
    for (const each of system.playbooks) {
      const playbook = await atField(each.at, () => playbookOf(each));
      const same = await sameContentAmong(db, playbook, [...unmatched]);
      if (same) unmatched.delete(same);
      playbooks.push({ ...(same ?? playbook), sealedVariables: variablesOf(each, same) });
    }
    const type = nearestType(services, provider, system.type);
    if (!type) {
      const offered = provider.types.map(({ Id }) => Id).join(', ');
      throw folder.yaml.refusal([
        [[...system.at, 'type'], `There is no system type "${system.type}". Choose one of: ${offered}`],
      ]);
    }
    return { planned: system, type, playbooks };
  }

  /** A system to launch. `store` goes in the transaction that inserts it. */
  async function build(
    { planned, type, playbooks }: Awaited<ReturnType<typeof settle>>,
    former?: BlueprintSystem['credentials'],
  ) {
    const { at, name, hostname, attacker, addresses, script, disk } = planned;
    const { leastGb, columns, store } = await atField([...at, 'image'], () =>
      sourceOf(services, provider, { actor, input: imageNamed(planned.image) }),
    );
    const diskGb = disk ?? Math.max(DEFAULT_DISK_GB, leastGb);
    const problem = diskSizeProblem(diskGb, leastGb);
    if (problem) throw folder.yaml.refusal([[[...at, 'disk'], problem]]);

    const own = columns.credentials ?? credentialsOfImage(columns.imageId);
    const mentioned = planned.console ?? planned.cachedCredentials;
    const system: BlueprintSystem = {
      ...columns,
      name,
      hostname,
      attacker,
      addresses,
      script,
      type,
      diskGb,
      playbooks,
      kernelAccess: planned.kernelAccess ?? columns.kernelAccess,
      credentials: credentialsOf(secrets, planned, mentioned && former ? { ...own, ...former } : own),
    };
    return { system, store };
  }

  return { settle, build };
}

type Resolver = Awaited<ReturnType<typeof createResolver>>;
export type SettledSystem = Awaited<ReturnType<Resolver['settle']>>;
export type BuiltSystem = Awaited<ReturnType<Resolver['build']>>;
