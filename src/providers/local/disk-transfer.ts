import { Readable } from 'node:stream';
import type { DiskTransfer } from '../../engine/disk-transfer.ts';
import { callDaemon, downloadFromDaemon } from './daemon-client.ts';

export const createDiskTransfer = (socketPath: string): DiskTransfer => ({
  describe: (diskIds) => callDaemon(socketPath, 'describeDisks', { diskIds }),

  exportLayer: (diskIds, layer) =>
    Readable.from(downloadFromDaemon(socketPath, 'exportLayer', { diskIds, layer }), { objectMode: false }),

  async import({ content, ...input }, { signal }) {
    const body = Readable.from(content, { objectMode: false });
    try {
      return await callDaemon(socketPath, 'importDisks', input, { signal, upload: body });
    } catch (error) {
      // Content that fails hangs the call up, which would pass for a daemon that has gone.
      throw body.errored ?? error;
    } finally {
      body.destroy();
    }
  },
});
