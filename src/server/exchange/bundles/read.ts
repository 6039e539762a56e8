// An uploaded bundle. It is read in several passes, each of which streams only the entries that it wants.
import { createHash } from 'node:crypto';
import { BUNDLE_LIMITS } from '../../../contract/exchange/bundles/endpoints.ts';
import { MAX_PICTURE_BYTES } from '../../../contract/pictures.ts';
import { MAX_MARKDOWN_BYTES } from '../../../contract/ranges/documents/entities.ts';
import { PLAYBOOK_LIMITS } from '../../../contract/ranges/playbooks/entities.ts';
import { MEGABYTE } from '../../../contract/units.ts';
import type { ExerciseServices } from '../../exercises/services.ts';
import { streamArchive } from '../../platform/files/archives.ts';
import { inMemory } from '../../platform/files/text.ts';
import { newId } from '../../platform/ids.ts';
import {
  filePath,
  layerPath,
  type Manifest,
  MANIFEST_PATH,
  parseManifest,
  type PortableDocuments,
  refusal,
} from './format.ts';

const ARCHIVE_LIMITS = { maxEntries: BUNDLE_LIMITS.entries, maxBytes: BUNDLE_LIMITS.bytes };

function jsonOf(bytes: Buffer): unknown {
  try {
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch {
    throw refusal(`${MANIFEST_PATH} is not JSON`);
  }
}

async function survey(archive: string) {
  const sizes = new Map<string, number>();
  let manifest: Manifest | undefined;
  for await (const { path, size, content } of streamArchive(archive, ARCHIVE_LIMITS)) {
    if (path !== MANIFEST_PATH) sizes.set(path, size);
    else manifest = parseManifest(jsonOf(await inMemory(content, BUNDLE_LIMITS.manifestBytes)));
  }
  if (!manifest) throw refusal(`This is not a Tiltyard bundle: it has no ${MANIFEST_PATH}`);
  return { manifest, sizes };
}

/** Every file that a manifest names, with the most that it may weigh in that role. */
function filesOf(manifest: Manifest, maxFileBytes: number) {
  const { template } = manifest;
  const exercise = manifest.kind === 'template' ? undefined : manifest.exercise;
  const documents = [template, exercise].flatMap((owner) => owner?.documents ?? []);
  return [
    ...documents.map(({ file, kind, name }) => ({
      file,
      name,
      maxBytes: kind === 'readme' ? MAX_MARKDOWN_BYTES : maxFileBytes,
    })),
    ...(exercise?.picture ? [{ ...exercise.picture, name: 'The picture', maxBytes: MAX_PICTURE_BYTES }] : []),
  ];
}

async function* verified(content: AsyncIterable<Buffer>, digest: string) {
  const hash = createHash('sha256');
  for await (const chunk of content) {
    hash.update(chunk);
    yield chunk;
  }
  if (hash.digest('hex') !== digest) throw refusal(`The bundle is damaged: ${filePath(digest)} has changed`);
}

/** Refuses, before any large entry is read, a bundle that lacks something or is over a limit. */
export async function readBundle(archive: string, maxFileBytes: number) {
  const { manifest, sizes } = await survey(archive);
  const stored = filesOf(manifest, maxFileBytes);
  const playbooks = (manifest.template?.blueprint.systems ?? [])
    .flatMap((system) => system.playbooks)
    .map((playbook) => ({ ...playbook, maxBytes: PLAYBOOK_LIMITS.unpackedBytes }));
  const layers = new Map(manifest.template?.disks?.layers.map((_, layer) => [layerPath(layer), layer]));

  const wanted = new Set([...layers.keys(), ...[...stored, ...playbooks].map(({ file }) => filePath(file))]);
  const missing = [...wanted].find((path) => !sizes.has(path));
  if (missing) throw refusal(`The bundle is damaged: it has no ${missing}`);
  const heavy = [...stored, ...playbooks].find(
    ({ file, maxBytes }) => (sizes.get(filePath(file)) ?? 0) > maxBytes,
  );
  if (heavy)
    throw refusal(`${heavy.name} must be at most ${heavy.maxBytes / MEGABYTE} MB on this installation`);

  async function* read(named: { file: string }[]) {
    const digests = new Map(named.map(({ file }) => [filePath(file), file]));
    if (digests.size === 0) return;
    for await (const { path, size, content } of streamArchive(archive, ARCHIVE_LIMITS)) {
      const digest = digests.get(path);
      if (digest) yield { digest, size, content: verified(content, digest) };
    }
  }

  return {
    manifest,
    strayCount: sizes.size - wanted.size,
    /** Documents and the picture. */
    storedFiles: () => read(stored),
    playbookFiles: () => read(playbooks),
    /** In the order in which `layerContent` gives them. */
    layerSizes: [...sizes].flatMap(([path, size]) => {
      const layer = layers.get(path);
      return layer === undefined ? [] : { layer, size };
    }),
    async *layerContent() {
      for await (const { path, content } of streamArchive(archive, ARCHIVE_LIMITS))
        if (layers.has(path)) yield* content;
    },
  };
}

export type Bundle = Awaited<ReturnType<typeof readBundle>>;

/** Call it just before the transaction. Should that fail, nothing names the files and the store collects them. */
export async function storeFiles({ files }: ExerciseServices, bundle: Bundle) {
  const ids = new Map<string, string>();
  for await (const { digest, size, content } of bundle.storedFiles())
    ids.set(digest, (await files.save(content, size)).id);

  function idOf(digest: string) {
    const id = ids.get(digest);
    if (!id) throw new Error(`The file ${digest} was not stored`);
    return id;
  }

  /** With the new id of each, by the one that it had in the bundle. */
  function documentsOf(portable: PortableDocuments) {
    const renamed = new Map(portable.map(({ id }) => [id, newId('doc')]));
    const documents = portable.map(({ id, file, ...document }) => ({
      ...document,
      id: renamed.get(id),
      fileId: idOf(file),
    }));
    return { documents, renamed };
  }
  return { idOf, documentsOf };
}

export type StoredFiles = Awaited<ReturnType<typeof storeFiles>>;
