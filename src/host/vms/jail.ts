// QEMU runs as a user that owns nothing, in namespaces of its own, with no network and none of the data folder.
// A guest that breaks out of it finds the host's programs, and the open files that were its own already.
import { chownSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { GIGABYTE, MEGABYTE } from '../../contract/units.ts';
import { SYSTEM_PATH } from '../../os/run.ts';
import { borrowPrograms } from '../containers/sandbox.ts';
import { seccompProfile } from '../containers/seccomp.ts';
import type { IdBlock } from '../id-blocks.ts';
import { limitsSwap } from '../linux/cgroups.ts';
import { IDS_PER_RANGE } from '../linux/namespaces.ts';
import { processRef } from '../linux/processes.ts';
import { launchDetached, type RuncPlace, tailOf, writeBundle } from '../linux/runc.ts';
import { SOCKETS, TRANSLATION_CACHE_MB } from './command.ts';

export interface Jail {
  user: number;
  kvm: boolean;
  ramGb: number;
  vcpu: number;
  /** They are numbered from {@link FIRST_DESCRIPTOR} inside. */
  descriptors: number[];
  /** The number inside of the file that a TPM keeps its state in. */
  tpmState?: number;
  options: string[];
}

export const FIRST_DESCRIPTOR = 3;

const OVERHEAD_BYTES = (TRANSLATION_CACHE_MB + 256) * MEGABYTE;
const CPU_PERIOD_US = 100_000;
const KVM_DEVICE = { type: 'c', major: 10, minor: 232 };

export const jailUserOf = ({ base }: IdBlock) => base + IDS_PER_RANGE - 1;
export const socketsOf = (place: RuncPlace) => join(place.run, 'sockets');
const logOf = (place: RuncPlace) => join(place.run, 'qemu.log');

export const lastWordsOf = (place: RuncPlace) => tailOf(logOf(place));

/** QEMU ends well when its guest powers off, and at no other time: a reboot happens inside it. */
export const endedWell = (place: RuncPlace) => existsSync(join(socketsOf(place), 'ended'));

function scriptOf({ tpmState }: Jail) {
  const state = `backend-uri=file:///proc/self/fd/${tpmState}`;
  const tpm = `swtpm socket --tpm2 --daemon --tpmstate ${state} --ctrl type=unixio,path=${SOCKETS}/tpm`;
  return [...(tpmState ? [tpm] : []), 'qemu-system-x86_64 "$@"', `: >${SOCKETS}/ended`].join(' && ');
}

function configOf(place: RuncPlace, jail: Jail) {
  const { user, kvm, vcpu } = jail;
  const root = join(place.run, 'root');
  mkdirSync(root, { recursive: true });
  const memory = Math.round(jail.ramGb * GIGABYTE) + OVERHEAD_BYTES;
  return {
    allowedDevices: kvm ? [{ ...KVM_DEVICE, allow: true, access: 'rw' }] : [],
    root: { path: root, readonly: true },
    mounts: [
      ...borrowPrograms(root),
      {
        type: 'proc',
        source: 'proc',
        destination: '/proc',
        options: ['nosuid', 'nodev', 'noexec', 'subset=pid'],
      },
      { type: 'tmpfs', source: 'tmpfs', destination: '/dev', options: ['nosuid', 'size=1m', 'mode=755'] },
      { type: 'bind', source: socketsOf(place), destination: SOCKETS, options: ['bind', 'nosuid', 'noexec'] },
    ],
    process: {
      args: ['sh', '-c', scriptOf(jail), 'qemu', ...jail.options],
      env: [`PATH=${SYSTEM_PATH}`],
      cwd: '/',
      user: { uid: user, gid: user },
      capabilities: {},
      noNewPrivileges: true,
      // When the host runs out of memory, a machine goes before the server does.
      oomScoreAdj: 500,
    },
    linux: {
      namespaces: ['mount', 'pid', 'network', 'ipc', 'uts'].map((type) => ({ type })),
      devices: kvm ? [{ ...KVM_DEVICE, path: '/dev/kvm', fileMode: 0o600, uid: user, gid: user }] : [],
      resources: {
        memory: { limit: memory, ...(limitsSwap && { swap: memory }) },
        // One more for its disks, network and screen.
        cpu: { quota: (vcpu + 1) * CPU_PERIOD_US, period: CPU_PERIOD_US },
        pids: { limit: 256 + vcpu },
      },
      seccomp: seccompProfile(false),
    },
  };
}

/** Starts QEMU, which outlives the daemon. The caller closes its own copies of the descriptors. */
export async function startJail(place: RuncPlace, jail: Jail) {
  mkdirSync(socketsOf(place), { recursive: true, mode: 0o700 });
  chownSync(socketsOf(place), jail.user, jail.user);
  writeBundle(place, configOf(place, jail));
  return processRef(
    await launchDetached(place, 'run', 'qemu', { log: logOf(place), descriptors: jail.descriptors }),
  );
}
