import { chmodSync, chownSync, existsSync, lstatSync, mkdirSync, readlinkSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { GIGABYTE } from '../../contract/units.ts';
import { run, type RunOptions, SYSTEM_PATH } from '../../os/run.ts';
import type { IdBlock } from '../id-blocks.ts';
import { IDS_PER_RANGE } from '../linux/namespaces.ts';
import { bundleCommand, type RuncPlace, writeBundle } from '../linux/runc.ts';
import { seccompProfile } from './seccomp.ts';

/** Enough to give unpacked files their owners, modes and file capabilities. */
const CAPABILITIES = ['CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'SETFCAP'].map((name) => `CAP_${name}`);

interface Sandbox {
  /** An empty place under /run, and a control group, that the caller removes afterwards. */
  place: RuncPlace;
  ids: IdBlock;
  /** The only folder that it can write, which it sees as /work. */
  work: string;
}

/** The host's programs, and nothing else of the host. */
export function borrowPrograms(root: string) {
  const folders = ['/usr', '/bin', '/lib', '/lib64'].filter((path) => existsSync(path));
  return folders.flatMap((path) => {
    if (lstatSync(path).isSymbolicLink()) {
      if (!lstatSync(join(root, path), { throwIfNoEntry: false }))
        symlinkSync(readlinkSync(path), join(root, path));
      return [];
    }
    mkdirSync(join(root, path), { recursive: true });
    return { type: 'bind', source: path, destination: path, options: ['rbind'] };
  });
}

interface Contents extends Pick<Sandbox, 'place' | 'ids'> {
  root: string;
  mounts: object[];
  /** A network namespace to join. Without one it has no network. */
  network?: string;
  args: string[];
  /** Where it starts, and keeps its temporary files. */
  home: string;
  capabilities: string[];
}

/** Writes a sandbox's bundle, and gives the command that runs it as a user that owns nothing here. */
export function prepareSandbox({ place, ids, root, mounts, network, args, home, capabilities }: Contents) {
  chownSync(place.run, 0, ids.base);
  chmodSync(place.run, 0o710);

  const map = [{ containerID: 0, hostID: ids.base, size: IDS_PER_RANGE }];
  const config = {
    root: { path: root },
    hostname: 'sandbox',
    mounts: [
      { type: 'proc', source: 'proc', destination: '/proc' },
      { type: 'tmpfs', source: 'tmpfs', destination: '/dev', options: ['size=1m'] },
      ...mounts,
    ],
    process: {
      args,
      env: [`PATH=${SYSTEM_PATH}`, `HOME=${home}`, `TMPDIR=${home}`],
      cwd: home,
      user: { uid: 0, gid: 0 },
      capabilities: { bounding: capabilities, effective: capabilities, permitted: capabilities },
      noNewPrivileges: true,
    },
    linux: {
      namespaces: [
        ...['user', 'mount', 'pid', 'ipc', 'uts'].map((type) => ({ type })),
        { type: 'network', path: network },
      ],
      uidMappings: map,
      gidMappings: map,
      resources: {
        memory: { limit: GIGABYTE },
        pids: { limit: 256 },
      },
      seccomp: seccompProfile(false),
    },
  };
  writeBundle(place, config);
  return bundleCommand(place, 'run', 'sandbox');
}

/** Runs one of the host's programs on untrusted input, with no network. */
export function runSandboxed({ place, ids, work }: Sandbox, args: string[], options?: RunOptions) {
  const root = join(place.run, 'root');
  for (const folder of ['proc', 'dev', 'work']) mkdirSync(join(root, folder), { recursive: true });
  const mounts = [
    ...borrowPrograms(root),
    { type: 'bind', source: work, destination: '/work', options: ['bind'] },
  ];
  return run(
    prepareSandbox({ place, ids, root, mounts, args, home: '/work', capabilities: CAPABILITIES }),
    options,
  );
}
