import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  closeSync,
  constants,
  existsSync,
  unlinkSync,
  fstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
} from 'node:fs';
import { join } from 'node:path';
import { ignoring } from '../../os/errors.ts';
import { run } from '../../os/run.ts';
import type { SystemPlace } from '../layout.ts';
import { isAlive, type ProcessRef } from '../linux/processes.ts';
import { waitForSystem } from '../starvation.ts';
import { mountPointOf, stagedPath } from '../storage/disk.ts';

/** runc's own state is in the system's folder, and goes with it. */
export const runcStateOf = (system: SystemPlace) => join(system.run, 'runc');

const runc = (system: SystemPlace, ...args: string[]) => ['runc', '--root', runcStateOf(system), ...args];

/** On the system's own disk, so that a flood of output fills nothing else. It is outside what the guest sees. */
const consolePath = (system: SystemPlace) => join(mountPointOf(system), 'console.log');

const TAIL_BYTES = 2000;

export function tailOf(log: string) {
  try {
    const fd = openSync(log, constants.O_RDONLY | constants.O_NOFOLLOW);
    const tail = Buffer.alloc(TAIL_BYTES);
    const size = readSync(fd, tail, 0, TAIL_BYTES, Math.max(0, fstatSync(fd).size - TAIL_BYTES));
    closeSync(fd);
    return tail.toString('utf8', 0, size).replaceAll('\0', '').trim();
  } catch (error) {
    return ignoring('ENOENT')(error) ?? '';
  }
}

/** The last that the system's first process printed. */
export const consoleTail = (system: SystemPlace) => tailOf(consolePath(system));

/** Makes the namespaces and the first process, which waits for {@link startContainer}. Gives its id. */
export async function createContainer(system: SystemPlace) {
  const pidFile = join(system.run, 'pid');
  const create = ['create', '--no-new-keyring', '--bundle', system.run, '--pid-file', pidFile, system.id];
  const [program = '', ...args] = runc(system, ...create);
  const output = openSync(consolePath(system), 'w', 0o600);
  const child = spawn(program, args, { detached: true, stdio: ['ignore', output, output] });
  closeSync(output);
  const [code] = (await once(child, 'exit')) as [number | null];
  if (code !== 0) throw new Error(consoleTail(system) || 'runc could not create the system');
  return Number(readFileSync(pidFile, 'utf8'));
}

/**
 * The first process waits to write one byte into a named pipe, and reading it is all that `runc start` does.
 * Doing that here spares every boot a run of runc. A runc without that pipe is simply asked.
 */
export async function startContainer(system: SystemPlace, first: ProcessRef) {
  const pipe = join(runcStateOf(system), system.id, 'exec.fifo');
  if (!existsSync(pipe)) {
    await run(runc(system, 'start', system.id));
    return;
  }

  const fd = openSync(pipe, constants.O_RDWR | constants.O_NONBLOCK);
  const released = () => {
    try {
      return readSync(fd, Buffer.alloc(1)) === 1;
    } catch (error) {
      return ignoring('EAGAIN')(error) ?? !isAlive(first);
    }
  };
  const inTime = await waitForSystem(system, released, 60_000).finally(() => closeSync(fd));
  if (!inTime) throw new Error('runc did not start the system');
  unlinkSync(pipe);
}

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
    ...runc(system, 'exec', system.id, program),
  ]);
}
