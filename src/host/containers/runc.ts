import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../../os/run.ts';
import type { SystemPlace } from '../layout.ts';
import { launchDetached, runcCommand, tailOf } from '../linux/runc.ts';
import { mountPointOf, stagedPath } from '../storage/disk.ts';

/** On the system's own disk, so that a flood of output fills nothing else. It is outside what the guest sees. */
const consolePath = (system: SystemPlace) => join(mountPointOf(system), 'console.log');

/** The last that the system's first process printed. */
export const consoleTail = (system: SystemPlace) => tailOf(consolePath(system));

/** Makes the namespaces and the first process, which waits for {@link startContainer}. Gives its id. */
export const createContainer = (system: SystemPlace) =>
  launchDetached(system, 'create', system.id, { log: consolePath(system) });

export const startContainer = (system: SystemPlace) => run(runcCommand(system, 'start', system.id));

/** Runs one of our own programs inside. The guest can make it hang, but not for long. */
export function runInContainer(system: SystemPlace, program: string) {
  // runc starts its helper in the folder that the root was staged in, which went once the system had booted.
  mkdirSync(stagedPath(system, 'rootfs'), { recursive: true });
  return run([
    'timeout',
    '--signal=KILL',
    '20',
    'sh',
    '-c',
    '"$@" >/dev/null 2>&1',
    'sh',
    ...runcCommand(system, 'exec', system.id, program),
  ]);
}
