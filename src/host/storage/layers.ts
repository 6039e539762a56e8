import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { syncFolder } from '../../os/durable-file.ts';
import { run } from '../../os/run.ts';
import { type Layout, namesIn } from '../layout.ts';
import { syncfs } from '../linux/syscalls.ts';
import type { WithLocks } from '../locks.ts';
import { readRecord } from '../records.ts';
import type { Layer } from './manifest.ts';

export const newLayerId = () => randomBytes(6).toString('hex');

/** `rm` copes with trees deeper than a path may be long, which Node does not. */
export const removeTree = (path: string) => run(['rm', '-rf', '--one-file-system', path]);

export const sizeOfTree = async (path: string) => Number.parseInt(await run(['du', '-s', '-B1', path]), 10);

export async function flushFileSystem(folder: string) {
  await using handle = await open(folder, 'r');
  await syncfs(handle.fd);
}

/** The installation's layers. A layer is complete on disk before anything names it, and goes when nothing does. */
export function createLayerStore(layout: Layout, withLocks: WithLocks) {
  const folder = join(layout.state, 'layers');
  const drafts = join(layout.state, 'drafts');
  for (const path of [folder, drafts]) mkdirSync(path, { recursive: true });
  const leftOver = namesIn(drafts);
  let keepers = 0;

  const pathOf = (id: string) => join(folder, id);

  /** Every record that can name layers does so in a field called `layers`. */
  function namedLayers() {
    const inFolder = (name: string) =>
      namesIn(join(layout.state, name)).map((file) => join(layout.state, name, file));
    const ofSystems = layout.rangeIds().flatMap((rangeId) => {
      const range = layout.range(rangeId);
      const systems = range.systemIds().map(range.system);
      return systems.flatMap((system) => [join(system.state, 'system.json'), join(system.run, 'boot.json')]);
    });
    const records = [...inFolder('images'), ...inFolder('disks'), ...ofSystems].filter((path) =>
      path.endsWith('.json'),
    );
    return new Set(
      records.flatMap((path) => readRecord<{ layers: Layer[] }>(path)?.layers ?? []).map(({ id }) => id),
    );
  }

  return {
    folder,
    pathOf,
    has: (id: string) => existsSync(pathOf(id)),

    /** Gives `work` a scratch folder on the layers' file system. */
    async withDraft<T>(work: (draft: string) => Promise<T>) {
      const draft = join(drafts, newLayerId());
      mkdirSync(draft);
      try {
        return await work(draft);
      } finally {
        await removeTree(draft);
      }
    },

    /** Moves finished trees in. Call it inside `holding`, and write the record that names them there too. */
    async adopt(trees: { id: string; path: string }[]) {
      if (trees.length === 0) return;
      await flushFileSystem(folder);
      for (const { id, path } of trees) renameSync(path, pathOf(id));
      await syncFolder(folder);
    },

    /** Nothing is collected while `work` reads one record and writes another. */
    holding: <T>(work: () => Promise<T>) => withLocks([`layers/${newLayerId()}`], work),

    /** No layer goes while `work` runs, however long that is, and nothing waits for it. */
    async keepingAll<T>(work: () => Promise<T>) {
      keepers += 1;
      try {
        return await work();
      } finally {
        keepers -= 1;
      }
    },

    async collect() {
      await withLocks(['layers'], () => {
        if (keepers > 0) return Promise.resolve();
        const named = namedLayers();
        for (const id of namesIn(folder).filter((each) => !named.has(each))) {
          const name = newLayerId();
          renameSync(pathOf(id), join(drafts, name));
          leftOver.push(name);
        }
        return Promise.resolve();
      });
      await withLocks(['drafts'], async () => {
        for (const name of leftOver.splice(0)) await removeTree(join(drafts, name));
      });
    },
  };
}

export type LayerStore = ReturnType<typeof createLayerStore>;
