import type { Readable } from 'node:stream';
import type { DiskSet } from '../contract/exchange/bundles/disks.ts';

interface IncomingDisks {
  set: DiskSet;
  /** The ids that the set's disks are to have, in its order. */
  diskIds: string[];
  /** Which packed layers `content` holds, one after another. */
  sent: { layer: number; size: number }[];
  content: AsyncIterable<Buffer>;
}

/** Moves saved disks between installations. A layer that several of them share travels once. */
export interface DiskTransfer {
  describe(diskIds: string[]): Promise<DiskSet>;
  /** One layer of what `describe` gives for the same ids, packed. The stream fails unless all of it came. */
  exportLayer(diskIds: string[], layer: number): Readable;
  /** Stores all of the disks or none. Their content is hostile. `bytes` is what each added to the host's storage. */
  import(disks: IncomingDisks, work: { signal: AbortSignal }): Promise<{ diskId: string; bytes: number }[]>;
}
