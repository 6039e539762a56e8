// Systems, sandboxes and the jails of virtual machines are all started here.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, constants, fstatSync, openSync, readFileSync, readSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ignoring } from '../../os/errors.ts';

/** A folder under /run, which holds the bundle and runc's own state, and a control group. */
export interface RuncPlace {
  run: string;
  group: string;
}

interface Bundle {
  root: object;
  hostname?: string;
  mounts: object[];
  process: object;
  linux: { resources: object } & Record<string, unknown>;
  /** Beyond runc's own few, such as /dev/null. */
  allowedDevices?: object[];
}

export const runcStateOf = ({ run }: RuncPlace) => join(run, 'runc');

export const runcCommand = (place: RuncPlace, ...args: string[]) => [
  'runc',
  '--root',
  runcStateOf(place),
  ...args,
];

export function writeBundle(place: RuncPlace, { linux, allowedDevices = [], ...bundle }: Bundle) {
  const devices = [{ allow: false, access: 'rwm' }, ...allowedDevices];
  const resources = { ...linux.resources, devices };
  const config = {
    ociVersion: '1.0.2',
    ...bundle,
    linux: { ...linux, resources, cgroupsPath: `/${place.group}` },
  };
  writeFileSync(join(place.run, 'config.json'), JSON.stringify(config), { mode: 0o600 });
}

export const bundleCommand = (place: RuncPlace, verb: 'create' | 'run', name: string, ...flags: string[]) =>
  runcCommand(place, verb, '--no-new-keyring', '--bundle', place.run, ...flags, name);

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

interface Detached {
  /** Takes all that it prints. */
  log: string;
  /** They are numbered from 3 inside. */
  descriptors?: number[];
}

/** Leaves a first process that outlives the daemon, and gives its id. After `create` that waits for `runc start`. */
export async function launchDetached(
  place: RuncPlace,
  verb: 'create' | 'run',
  name: string,
  { log, descriptors = [] }: Detached,
) {
  const pidFile = join(place.run, 'pid');
  const flags = [
    '--pid-file',
    pidFile,
    '--preserve-fds',
    String(descriptors.length),
    ...(verb === 'run' ? ['--detach'] : []),
  ];
  const [program = '', ...args] = bundleCommand(place, verb, name, ...flags);
  const output = openSync(log, 'w', 0o600);
  const runc = spawn(program, args, { detached: true, stdio: ['ignore', output, output, ...descriptors] });
  closeSync(output);
  const [code] = (await once(runc, 'exit')) as [number | null];
  if (code !== 0) throw new Error(tailOf(log) || 'runc could not start the system');
  return Number(readFileSync(pidFile, 'utf8'));
}
