// A backup copies the disks well after its database was read. What is thrown away meanwhile is kept for it,
// under a second name, which takes no time and holds nobody up.
import { existsSync, linkSync, mkdirSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { type Layout, namesIn, type SystemPlace } from '../layout.ts';
import { clearRunning } from '../leftovers.ts';
import { imageOf, readSystem, recordPathOf } from '../storage/disk.ts';
import { type LayerStore, newLayerId, removeTree } from '../storage/layers.ts';
import type { Manifest } from '../storage/manifest.ts';
import type { SavedDisks } from '../storage/saved-disks.ts';

function beginKeeping(layout: Layout, savedDisks: SavedDisks, draft: string) {
  /** A place of its own, as a range has, where kept disks are mounted. */
  const place = layout.range(`backup-${newLayerId()}`);
  const manifests = new Map<string, Manifest | undefined>();
  const copiedRanges = new Set<string>();

  const keptPlace = ({ id, rangeId }: SystemPlace, generation: number): SystemPlace => ({
    ...place.system(id),
    state: join(draft, rangeId, id, String(generation)),
  });
  const savedDisk = (diskId: string) => manifests.get(diskId) ?? savedDisks.read(diskId);

  return {
    savedDisk,
    keepSavedDisk: (diskId: string) => void manifests.set(diskId, savedDisk(diskId)),

    keepSystem(system: SystemPlace) {
      const spec = readSystem(system)?.spec;
      if (!spec || copiedRanges.has(system.rangeId)) return;
      const [image, kept] = [imageOf(system, spec), keptPlace(system, spec.diskGeneration)];
      const files =
        spec.kind === 'vm' ? namesIn(dirname(image)).map((name) => join(dirname(image), name)) : [image];
      for (const file of [...files, recordPathOf(system)]) {
        const link = join(kept.state, relative(system.state, file));
        mkdirSync(dirname(link), { recursive: true });
        if (existsSync(file) && !existsSync(link)) linkSync(file, link);
      }
    },

    /** Where the disk of that generation is now. Call it in the system's turn. */
    placeOf(system: SystemPlace, generation: number) {
      const kept = keptPlace(system, generation);
      return readSystem(system)?.spec.diskGeneration !== generation && readSystem(kept) ? kept : system;
    },

    /** The range has been copied. */
    async letGo(rangeId: string) {
      copiedRanges.add(rangeId);
      await removeTree(join(draft, rangeId));
    },

    end: () => clearRunning(place),
  };
}

export type Keeping = ReturnType<typeof beginKeeping>;

export function createKeeper(layout: Layout, layers: LayerStore, savedDisks: SavedDisks) {
  const backups = new Set<Keeping>();
  return {
    /** Call in the system's turn, before its writable disk is thrown away. */
    keepSystem: (system: SystemPlace) => backups.forEach((backup) => backup.keepSystem(system)),

    /** Call before they are removed. */
    keepSavedDisks: (diskIds: string[]) => backups.forEach((backup) => diskIds.forEach(backup.keepSavedDisk)),

    whileKeeping: <T>(work: (keeping: Keeping) => Promise<T>) =>
      layers.keepingAll(() =>
        layers.withDraft(async (draft) => {
          const keeping = beginKeeping(layout, savedDisks, draft);
          backups.add(keeping);
          try {
            return await work(keeping);
          } finally {
            backups.delete(keeping);
            await keeping.end();
          }
        }),
      ),
  };
}

export type Keeper = ReturnType<typeof createKeeper>;
