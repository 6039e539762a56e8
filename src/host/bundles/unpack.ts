// Saved disks on their way in, from a bundle: all of them or none, with layer ids of this host's own.
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { type DiskSet, layerKindsOf } from '../../contract/exchange/bundles/disks.ts';
import { messageOf } from '../../os/errors.ts';
import { firstBytes } from '../body.ts';
import type { RangePlace } from '../layout.ts';
import type { Input } from '../protocol.ts';
import { type LayerStore, newLayerId, sizeOfTree } from '../storage/layers.ts';
import type { Layer, Manifest } from '../storage/manifest.ts';
import type { SavedDisks } from '../storage/saved-disks.ts';
import { ensureVmPackages } from '../vms/packages.ts';
import { unpackLayer } from './unpack-layer.ts';

interface Import extends Input<'importDisks'> {
  body: Readable;
  place: RangePlace;
  signal: AbortSignal;
  log: (line: string) => void;
}

/** Cuts a body into parts that follow each other. */
function partsOf(body: Readable, total: number) {
  const chunks = firstBytes(body, total);
  let held: Buffer = Buffer.alloc(0);
  return {
    async *take(size: number) {
      for (let left = size; left > 0;) {
        if (held.length === 0) {
          const next = await chunks.next();
          if (next.done) throw new Error('The archive ended early');
          held = next.value;
        }
        const piece = held.subarray(0, left);
        held = held.subarray(piece.length);
        left -= piece.length;
        yield piece;
      }
    },
    /** A caller that is still sending would miss the reason for a refusal. */
    async skipRest() {
      while (!(await chunks.next()).done);
    },
  };
}

function manifestOf({ layers, boot }: DiskSet['disks'][number], made: Map<number, Layer>): Manifest {
  const layerAt = (place: number) => {
    const layer = made.get(place);
    if (!layer) throw new Error(`Layer ${place} was not sent`);
    return layer;
  };
  if (boot.init !== 'firmware') return { layers: layers.map(layerAt), boot };
  const iso = boot.iso === undefined ? undefined : layerAt(boot.iso).id;
  return { layers: layers.map(layerAt), boot: { ...boot, iso } };
}

export async function importDisks(layers: LayerStore, savedDisks: SavedDisks, job: Import) {
  const { set, sent, diskIds, place, signal, log } = job;
  const kinds = layerKindsOf(set);
  const parts = partsOf(
    job.body,
    sent.reduce((sum, { size }) => sum + size, 0),
  );

  async function storeAll(draft: string) {
    if (set.architecture !== process.arch)
      throw new Error(`These disks are for ${set.architecture}, and this host is ${process.arch}`);
    if (new Set(kinds.values()).has('qcow2')) await ensureVmPackages({}, log);

    const made = new Map<number, Layer>();
    for (const { layer, size } of sent) {
      const [id, kind] = [newLayerId(), kinds.get(layer)];
      if (!kind || made.has(layer)) throw new Error(`Layer ${layer} was not expected`);
      const path = join(draft, id);
      await unpackLayer(layers, { kind, content: parts.take(size), size, path, place, signal }).catch(
        (error: unknown) => {
          throw new Error(`Layer ${layer} could not be unpacked. ${messageOf(error)}`);
        },
      );
      made.set(layer, { id, bytes: await sizeOfTree(path), shared: set.layers[layer]?.shared });
    }

    // A layer is counted with the first disk that has it.
    const uncounted = new Set(made.values());
    const finished = set.disks.map((described, index) => {
      const [manifest, diskId] = [manifestOf(described, made), diskIds[index]];
      if (!diskId) throw new Error('A disk was given no id');
      const own = manifest.layers.filter((layer) => uncounted.delete(layer));
      const disk = { ...manifest, bytes: own.reduce((sum, { bytes }) => sum + bytes, 0) };
      return { diskId, disk, trees: own.map(({ id }) => ({ id, path: join(draft, id) })) };
    });
    await savedDisks.store(finished);
    return finished.map(({ diskId, disk: { bytes } }) => ({ diskId, bytes }));
  }

  try {
    return await layers.withDraft(storeAll);
  } finally {
    await parts.skipRest();
  }
}
