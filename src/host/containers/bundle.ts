// What runc is told about a system: the OCI runtime config, and the files that are mounted into it.
import { chownSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { GIGABYTE } from '../../contract/units.ts';
import { machineIdOf } from '../../os/machine-id.ts';
import { SYSTEM_PATH } from '../../os/run.ts';
import type { GuestTools } from '../images/catalog.ts';
import type { SystemPlace } from '../layout.ts';
import { folderOf, limitsSwap, unified } from '../linux/cgroups.ts';
import { IDS_PER_RANGE } from '../linux/namespaces.ts';
import { writeBundle } from '../linux/runc.ts';
import type { System } from '../protocol.ts';
import { stagedPath, type SystemRecord } from '../storage/disk.ts';
import type { Boot, Layer } from '../storage/manifest.ts';
import { meminfoPath, writeMeminfo } from './meminfo.ts';
import { seccompProfile } from './seccomp.ts';

export const TOOLS_IN_GUEST = '/.tiltyard/tools';

const PROCESSES_PER_VCPU = 1024;
const CPU_PERIOD_US = 100_000;

/** They count only inside the system's own user namespace, where root should be able to do what root does. */
const CAPABILITIES = [
  'AUDIT_WRITE CHOWN DAC_OVERRIDE DAC_READ_SEARCH FOWNER FSETID IPC_LOCK IPC_OWNER KILL LEASE LINUX_IMMUTABLE',
  'MKNOD NET_ADMIN NET_BIND_SERVICE NET_BROADCAST NET_RAW SETFCAP SETGID SETPCAP SETUID SYS_ADMIN SYS_BOOT',
  'SYS_CHROOT SYS_NICE SYS_PTRACE SYS_RESOURCE SYS_TTY_CONFIG',
].flatMap((line) => line.split(' ').map((name) => `CAP_${name}`));

const seedOf = (system: SystemPlace) => join(system.run, 'seed');

export const identityFilesOf = (
  spec: Pick<System, 'id' | 'hostname' | 'domain' | 'authorizedKey' | 'hostKey'>,
) => ({
  hostname: `${spec.hostname} ${spec.domain}\n`,
  authorized_key: `${spec.authorizedKey}\n`,
  host_key: spec.hostKey,
  machine_id: `${machineIdOf(spec.id)}\n`,
});

/** The system's identity. The files are the host's, so its root can read them by group and never write them. */
export function writeSeed(system: SystemPlace, spec: System, idBase: number) {
  mkdirSync(seedOf(system), { recursive: true });
  for (const [name, content] of Object.entries(identityFilesOf(spec))) {
    writeFileSync(join(seedOf(system), name), content, { mode: 0o640 });
    chownSync(join(seedOf(system), name), 0, idBase);
  }
}

const special = (type: string, destination: string, ...options: string[]) => ({
  type,
  source: type,
  destination,
  options: ['nosuid', ...options],
});
const bind = (source: string, destination: string, ...options: string[]) => ({
  type: 'bind',
  source,
  destination,
  options: ['bind', ...options],
});

function cgroupMounts(system: SystemPlace) {
  if (unified) return [special('cgroup', '/sys/fs/cgroup', 'nodev', 'noexec', 'rw')];
  return [
    special('tmpfs', '/sys/fs/cgroup', 'nodev', 'noexec', 'mode=755', 'size=1m'),
    bind(folderOf('systemd', system.group), '/sys/fs/cgroup/systemd'),
  ];
}

function mountsOf(system: SystemPlace, boot: Boot, { layers: [base, tools] }: GuestTools) {
  const layer = ({ id }: Layer) => join(stagedPath(system, 'layers'), id);
  const fromOci = boot.init === 'entrypoint';
  return [
    special('proc', '/proc', 'nodev', 'noexec'),
    special('tmpfs', '/dev', 'mode=755', 'size=1m'),
    special('devpts', '/dev/pts', 'noexec', 'newinstance', 'ptmxmode=0666', 'mode=0620', 'gid=5', 'max=256'),
    special('tmpfs', '/dev/shm', 'nodev', 'mode=1777'),
    special('sysfs', '/sys', 'nodev', 'noexec', 'ro'),
    // Container images ship folders in /run, and count on finding them.
    special('tmpfs', '/run', 'nodev', 'mode=755', 'size=64m', ...(fromOci ? ['tmpcopyup'] : [])),
    ...cgroupMounts(system),
    bind(meminfoPath(system), '/proc/meminfo'),
    bind(seedOf(system), '/.tiltyard/seed'),
    bind(layer(tools), TOOLS_IN_GUEST),
    ...(fromOci ? [bind(layer(base), '/.tiltyard/base')] : []),
  ];
}

function commandOf(boot: Boot) {
  const [init, path] = [`${TOOLS_IN_GUEST}/init`, `PATH=${SYSTEM_PATH}`];
  if (boot.init !== 'entrypoint') return { args: [init, '/sbin/init'], env: [path, 'container=tiltyard'] };
  return {
    args: [init, `${TOOLS_IN_GUEST}/entrypoint`, boot.user, boot.cwd, ...boot.command],
    env: [path, ...boot.env],
  };
}

export function writeSystemBundle(
  system: SystemPlace,
  { spec, boot }: SystemRecord,
  tools: GuestTools,
  idBase: number,
) {
  const memory = Math.round(spec.ramGb * GIGABYTE);
  const ids = [{ containerID: 0, hostID: idBase, size: IDS_PER_RANGE }];
  const config = {
    root: { path: stagedPath(system, 'rootfs') },
    hostname: spec.hostname,
    mounts: mountsOf(system, boot, tools),
    process: {
      ...commandOf(boot),
      cwd: '/',
      user: { uid: 0, gid: 0 },
      capabilities: { bounding: CAPABILITIES, effective: CAPABILITIES, permitted: CAPABILITIES },
      // When the host runs out of memory, a machine goes before the server does.
      oomScoreAdj: 500,
    },
    linux: {
      namespaces: ['user', 'mount', 'pid', 'network', 'ipc', 'uts', 'cgroup'].map((type) => ({ type })),
      uidMappings: ids,
      gidMappings: ids,
      resources: {
        memory: { limit: memory, ...(limitsSwap && { swap: memory }) },
        cpu: { quota: spec.vcpu * CPU_PERIOD_US, period: CPU_PERIOD_US },
        pids: { limit: spec.vcpu * PROCESSES_PER_VCPU },
      },
      seccomp: seccompProfile(spec.kernelAccess),
    },
  };
  writeSeed(system, spec, idBase);
  writeMeminfo(system, spec.ramGb, { create: true });
  writeBundle(system, config);
}
