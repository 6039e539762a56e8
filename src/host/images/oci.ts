// Turns an image archive, as `docker save` or `skopeo copy` writes it, into a saved disk.
import { createWriteStream, lstatSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { GIGABYTE } from '../../contract/units.ts';
import { messageOf } from '../../os/errors.ts';
import { firstBytes } from '../body.ts';
import { runSandboxed } from '../containers/sandbox.ts';
import { idBlockOf, releaseIdBlock } from '../id-blocks.ts';
import type { RangePlace } from '../layout.ts';
import { clearRunning } from '../leftovers.ts';
import { mountImage, mountMapped } from '../linux/mounts.ts';
import { copyTree } from '../storage/copy-tree.ts';
import { formatImage } from '../storage/disk.ts';
import { type LayerStore, newLayerId, sizeOfTree } from '../storage/layers.ts';
import type { Boot } from '../storage/manifest.ts';
import type { SavedDisks } from '../storage/saved-disks.ts';
import { assertSpace, spaceIn } from '../storage/space.ts';

/** For the archive and its unpacked files together. */
const WORK_LIMIT_GB = 64;

/** The last line that it prints is the image's config. */
const UNPACK = `
set -e
copy() { skopeo --insecure-policy --tmpdir /work copy --quiet --dest-compress --dest-compress-format gzip "$1:archive" oci:layout:image; }
if gzip --test archive 2>/dev/null; then gzip --decompress <archive >plain && mv plain archive; fi
copy oci-archive 2>/dev/null || copy docker-archive 2>/dev/null || { echo 'This is not an image archive, or it is damaged' >&2; exit 1; }
rm archive
umoci --log=error raw unpack --image layout:image root
skopeo inspect --config --raw oci:layout:image | tr -d '\\n'
`;

const words = z.array(z.string()).nullish();
const imageConfig = z.object({
  os: z.string(),
  architecture: z.string(),
  config: z
    .object({
      Entrypoint: words,
      Cmd: words,
      Env: words,
      WorkingDir: z.string().nullish(),
      User: z.string().nullish(),
    })
    .nullish(),
});

function bootOf(configText: string): Boot {
  const { os, architecture, config } = imageConfig.parse(JSON.parse(configText));
  const own = process.arch === 'x64' ? 'amd64' : process.arch;
  if (os !== 'linux' || architecture !== own)
    throw new Error(`This image is for ${os} on ${architecture}, and the host runs linux on ${own}`);
  return {
    init: 'entrypoint',
    command: [...(config?.Entrypoint ?? []), ...(config?.Cmd ?? [])],
    env: (config?.Env ?? []).filter((setting) => /^[^=\0]+=[^\0]*$/.test(setting)),
    cwd: config?.WorkingDir || '/',
    user: config?.User || '0',
  };
}

interface Import {
  diskId: string;
  archive: Readable;
  size: number;
  /** A place of its own, as a range has, for the sandbox's ids, mounts and processes. */
  place: RangePlace;
  signal: AbortSignal;
  log: (line: string) => void;
}

export function importOciImage(layers: LayerStore, savedDisks: SavedDisks, job: Import) {
  const { place, size, signal, log } = job;
  assertSpace(layers.folder, Math.max(2 * GIGABYTE, 4 * size));

  return layers.withDraft(async (draft) => {
    const [image, disk, work] = [join(draft, 'work.img'), join(place.run, 'disk'), join(place.run, 'work')];
    try {
      // A file system of its own is what stops an archive that unpacks without end.
      await formatImage(
        image,
        Math.min(WORK_LIMIT_GB, Math.floor(spaceIn(layers.folder).spare / 2 / GIGABYTE)),
      );
      mkdirSync(place.run, { recursive: true, mode: 0o700 });
      await mountImage(image, disk);
      await pipeline(firstBytes(job.archive, size), createWriteStream(join(disk, 'archive')), { signal });

      log('Unpacking in a sandbox');
      const ids = await idBlockOf(place);
      mountMapped(disk, work, ids.idMap);
      const config = await runSandboxed({ place, ids, work }, ['sh', '-c', UNPACK], { signal }).catch(
        (error: unknown) => {
          throw new Error(messageOf(error).split('\n').toReversed().join('\n'));
        },
      );
      const boot = bootOf(config);

      const [root, tree] = [join(disk, 'root'), { id: newLayerId(), path: join(draft, 'layer') }];
      if (!lstatSync(root).isDirectory()) throw new Error('The image has no root folder');
      await copyTree(root, tree.path, signal);
      const bytes = await sizeOfTree(tree.path);
      await savedDisks.store([
        {
          diskId: job.diskId,
          trees: [tree],
          disk: { layers: [{ id: tree.id, bytes, shared: true }], boot, bytes },
        },
      ]);
      return { bytes };
    } finally {
      await clearRunning(place);
      await releaseIdBlock(place);
    }
  });
}
