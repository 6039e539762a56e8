import { chmodSync, cpSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Image } from '../../contract/ranges/systems/entities.ts';
import { messageOf } from '../../os/errors.ts';
import { waitUntil } from '../../os/wait.ts';
import { type Layout, namesIn } from '../layout.ts';
import { readRecord, storeRecord } from '../records.ts';
import { copyTree } from '../storage/copy-tree.ts';
import { type LayerStore, sizeOfTree } from '../storage/layers.ts';
import type { Layer, Manifest } from '../storage/manifest.ts';
import { BUILT_IN_VM, fillWithDisk } from '../vms/built-in.ts';
import { openCache } from './cache.ts';
import { digestOf, GUEST_TOOLS, installableRecipes, readRecipe, type Recipe } from './recipes.ts';

/** What every system has mounted beside its own disk: our boot scripts, and the base that they can fall back on. */
export interface GuestTools {
  layers: [base: Layer, tools: Layer];
}

const LEAST_DISK_GB = 1;

/** The built-in images: which are ready, and the building of those that are not. */
export function createCatalog(layout: Layout, layers: LayerStore, cacheFolder: string, onChange: () => void) {
  const cachedLayer = openCache(cacheFolder);
  const recipes = installableRecipes();
  const base = readRecipe('base');
  const toolsId = digestOf(GUEST_TOOLS, base.layerId);
  const states = new Map<string, { progress?: string; failure?: string }>();
  let queue = Promise.resolve();

  const pathOf = (id: string) => join(layout.state, 'images', `${id}.json`);
  const manifestOf = (id: string) => readRecord<Manifest>(pathOf(id));
  const readTools = () => readRecord<GuestTools>(pathOf('guest-tools'));

  /** Stores a record of shared layers, making with `fill` those that the installation lacks. */
  const install = (
    name: string,
    wanted: { id: string; fill: (path: string) => Promise<unknown> }[],
    rest: object,
  ) =>
    layers.withDraft(async (draft) => {
      const trees: { id: string; path: string }[] = [];
      for (const { id, fill } of wanted.filter((each) => !layers.has(each.id))) {
        await fill(join(draft, id));
        trees.push({ id, path: join(draft, id) });
      }
      await layers.holding(async () => {
        await layers.adopt(trees);
        const sized = wanted.map(async ({ id }) => ({
          id,
          bytes: await sizeOfTree(layers.pathOf(id)),
          shared: true,
        }));
        await storeRecord(pathOf(name), { layers: await Promise.all(sized), ...rest });
      });
    });

  async function fillTools(path: string) {
    cpSync(GUEST_TOOLS, path, { recursive: true });
    await copyFile(join(layers.pathOf(base.layerId), 'usr/bin/busybox'), join(path, 'busybox'));
    for (const name of ['', ...namesIn(path)]) chmodSync(join(path, name), 0o755);
  }

  async function prepare(recipe: Recipe, report: (progress: string) => void) {
    if (recipe.offer?.init === 'firmware') {
      const fill = (path: string) => fillWithDisk(path, cachedLayer(recipe, report), report);
      await install(recipe.id, [{ id: recipe.layerId, fill }], { boot: BUILT_IN_VM.boot });
      return;
    }
    const fromCache = [...recipe.beneath, recipe].map((each) => ({
      id: each.layerId,
      async fill(path: string) {
        const built = await cachedLayer(each, report);
        report('Copying into the data folder');
        await copyTree(built, path);
      },
    }));
    await install(recipe.id, fromCache, recipe.offer ? { boot: { init: recipe.offer.init } } : {});
    if (readTools()?.layers[1].id === toolsId) return;
    await install(
      'guest-tools',
      [
        { id: base.layerId, fill: () => Promise.resolve() },
        { id: toolsId, fill: fillTools },
      ],
      {},
    );
  }

  const isCurrent = (recipe: Recipe) =>
    manifestOf(recipe.id)?.layers.at(-1)?.id === recipe.layerId && readTools()?.layers[1].id === toolsId;

  /** Builds one at a time: each already keeps a core busy, and later ones stand on earlier ones. */
  function enqueue(recipe: Recipe) {
    const set = (state: { progress?: string; failure?: string } | undefined) => {
      if (state) states.set(recipe.id, state);
      else states.delete(recipe.id);
      onChange();
    };
    set({ progress: 'Waiting for the images before it' });
    queue = queue.then(async () => {
      set({ progress: 'Reading package lists' });
      await prepare(recipe, (progress) => set({ progress })).then(
        () => set(undefined),
        (error: unknown) => set({ failure: messageOf(error) }),
      );
    });
  }

  return {
    manifestOf,

    buildMissing() {
      const wanted = recipes.filter(({ id, onDemand }) => !onDemand || manifestOf(id));
      for (const recipe of wanted) if (!isCurrent(recipe)) enqueue(recipe);
    },

    list: (): Image[] =>
      recipes.flatMap(({ id, offer, onDemand }) =>
        offer
          ? {
              Id: id,
              Name: offer.name,
              Category: offer.category,
              Description: offer.description,
              Kind: offer.init === 'firmware' ? 'vm' : 'container',
              DiskSize: offer.init === 'firmware' ? BUILT_IN_VM.diskGb : LEAST_DISK_GB,
              Pending: states.get(id)?.progress !== undefined,
              Progress: states.get(id)?.progress,
              Failure: states.get(id)?.failure,
              BuiltOnFirstUse: (onDemand && !manifestOf(id)) || undefined,
            }
          : [],
      ),

    tools() {
      const tools = readTools();
      if (!tools) throw new Error('The built-in images are not built yet');
      return tools;
    },

    /** Waits for an image that is being built. One that failed gets another try; one that is only old is used. */
    async awaitImage(id: string, signal: AbortSignal, log: (line: string) => void) {
      const usable = () => manifestOf(id) !== undefined && readTools() !== undefined;
      if (usable()) return;
      const recipe = recipes.find((each) => each.id === id);
      if (!recipe) throw new Error(`This host has no image "${id}"`);
      if (!states.get(id)?.progress) enqueue(recipe);

      log(`Waiting for the image ${recipe.offer?.name ?? id}, which is built once`);
      let logged: string | undefined;
      const built = () => {
        const progress = states.get(id)?.progress;
        if (progress && progress !== logged) log(progress);
        logged = progress;
        return progress === undefined;
      };
      await waitUntil(built, Infinity, signal);
      if (!usable()) throw new Error(`The image could not be built: ${states.get(id)?.failure}`);
    },
  };
}

export type Catalog = ReturnType<typeof createCatalog>;
