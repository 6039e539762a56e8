// Saved disks as they travel between installations. Layers are named by their place in a list, never by an id.
import { z } from 'zod';
import { hardware } from '../../ranges/systems/virtual-machines.ts';

export const MAX_DISKS = 500;
export const MAX_LAYERS = 2000;

/** An overlay's mount options have room for few more, and a disk that is in use grows. */
const MAX_DEPTH = 24;
const MAX_SHARED = 8;

const place = z.int().min(0);
const word = z
  .string()
  .max(65_536)
  .regex(/^[^\0]*$/);

const boot = z.discriminatedUnion('init', [
  z.strictObject({ init: z.enum(['systemd', 'busybox']) }),
  z.strictObject({
    init: z.literal('entrypoint'),
    command: z.array(word).max(1000),
    env: z.array(word.regex(/^[^=]+=/)).max(1000),
    cwd: word.min(1),
    user: word.min(1),
  }),
  z.strictObject({
    init: z.literal('firmware'),
    hardware,
    /** The layer that is in its drive. */
    iso: place.optional(),
    builtIn: z.boolean().optional(),
  }),
]);

const outline = z.strictObject({
  architecture: z.string().regex(/^\w{1,16}$/),
  layers: z
    .array(
      z.strictObject({
        /** Unpacked, on the host that it came from. Only for showing. */
        bytes: z.int().min(0),
        /** Part of an image, and so never merged into a disk. */
        shared: z.boolean(),
      }),
    )
    .max(MAX_LAYERS),
  /** Each one's layers are given lowest first. */
  disks: z.array(z.strictObject({ layers: z.array(place).min(1).max(MAX_DEPTH), boot })).max(MAX_DISKS),
});

export type DiskSet = z.output<typeof outline>;
type Disk = DiskSet['disks'][number];
export type LayerKind = 'files' | 'qcow2' | 'iso';

function kindIn({ boot: start }: Disk, layer: number): LayerKind {
  if (start.init !== 'firmware') return 'files';
  return start.iso === layer ? 'iso' : 'qcow2';
}

/** What each layer must be for the disks that use it. */
export const layerKindsOf = ({ disks }: DiskSet) =>
  new Map(disks.flatMap((disk) => disk.layers.map((layer) => [layer, kindIn(disk, layer)] as const)));

function* problemsOf(set: DiskSet) {
  const kinds = layerKindsOf(set);
  if (set.layers.some((_, layer) => !kinds.has(layer))) yield 'A layer belongs to no disk';
  for (const disk of set.disks) {
    const { layers, boot: start } = disk;
    if (layers.some((layer) => !set.layers[layer])) yield 'A disk names a layer that is not there';
    if (new Set(layers).size < layers.length) yield 'A disk names a layer twice';
    if (layers.some((layer) => kinds.get(layer) !== kindIn(disk, layer)))
      yield 'Disks of different kinds share a layer';
    if (start.init === 'firmware' && start.iso !== undefined && !layers.includes(start.iso))
      yield "A disk's ISO is not among its layers";
    const shared = layers.map((layer) => set.layers[layer]?.shared);
    const count = shared.filter(Boolean).length;
    if (count > MAX_SHARED || shared.lastIndexOf(true) >= count)
      yield `A disk can have at most ${MAX_SHARED} layers of an image, beneath its own`;
  }
}

export const diskSet = outline.superRefine(
  (set, context) => {
    const [message] = problemsOf(set);
    if (message) context.addIssue({ code: 'custom', message });
  },
  { when: ({ issues }) => issues.length === 0 },
);
