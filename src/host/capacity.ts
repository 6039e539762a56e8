import { readFileSync, statfsSync } from 'node:fs';
import { availableParallelism, freemem, loadavg, totalmem } from 'node:os';
import type { Capacity } from '../contract/installation/operator/status.ts';

/** The machine as its operator sees it. `spare` is what launches go by. */
export function capacityIn(folder: string, spare: { memory: number; disk: number }): Capacity {
  const { blocks, bavail, bsize } = statfsSync(folder);
  return {
    Memory: { Total: totalmem(), Free: freemem(), Spare: spare.memory },
    Disk: { Total: blocks * bsize, Free: bavail * bsize, Spare: spare.disk },
    Cores: availableParallelism(),
    Load: loadavg()[0] ?? 0,
  };
}

/** The tasks that want a processor or a disk at this instant. The load average would lag by a minute. */
export function loadNow() {
  const counts = readFileSync('/proc/stat', 'latin1').matchAll(/^procs_(?:running|blocked) (\d+)$/gm);
  return {
    cores: availableParallelism(),
    tasks: [...counts].reduce((sum, [, count]) => sum + Number(count), 0),
  };
}
