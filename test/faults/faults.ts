// What goes wrong. Each fault ends only processes of the rig's own installation, by their ids.
import { setTimeout as sleep } from 'node:timers/promises';
import { topGroupOf } from '../../src/host/layout.ts';
import { folderOf } from '../../src/host/linux/cgroups.ts';
import { labelOf } from '../../src/host/protocol.ts';
import { asRoot } from '../support/installation.ts';
import { processesOf } from '../support/leftovers.ts';
import { daemonPidOf, kill } from '../support/processes.ts';
import { until } from '../support/waiting.ts';
import type { Database, Rig } from './rig.ts';

/** Where a fault may strike: a range with a VPN, whose systems are being worked on. */
interface Target {
  rangeId: string;
  systemId: string;
}

export interface Fault {
  name: string;
  /** Work that it meets may fail, with a cause, and must then yield to Retry. After other faults it must succeed. */
  failsWork?: boolean;
  /** Whether requests may go unanswered, or be answered with an error. */
  failsRequests?: boolean;
  /** The embedded database crashes with the server, and never apart from it. */
  needsPostgres?: boolean;
  /** Looks up what is slow to find, and gives the strike. That resolves once an operator has done their part. */
  aim(rig: Rig, target: Target): Promise<() => Promise<unknown>> | (() => Promise<unknown>);
}

/** Long enough for the daemon, which looks once a second, to see it. */
const FULL_MS = 1500;

async function killing(rangeId: string, member: string) {
  const pids = await processesOf(rangeId, member);
  if (pids.length === 0) throw new Error(`${member} of ${rangeId} has no process to kill`);
  return () => kill(...pids);
}

const server: Fault = {
  name: 'the server is killed',
  failsRequests: true,
  aim: (rig) => () => rig.kill('SIGKILL').then(rig.start),
};

const daemon: Fault = {
  name: 'the daemon is killed',
  failsRequests: true,
  async aim(rig) {
    const pid = await daemonPidOf(rig.data);
    return () => kill(pid);
  },
};

const postgres = (name: string, mode: 'fast' | 'immediate'): Fault => ({
  name,
  needsPostgres: true,
  failsRequests: true,
  aim: (rig) => () => rig.postgres!.restart(mode),
});

const disk: Fault = {
  name: 'the disk fills',
  failsWork: true,
  failsRequests: true,
  aim: (rig) => async () => {
    await rig.disk.fill();
    await sleep(FULL_MS);
    await rig.disk.makeRoom();
    // PostgreSQL stops if it cannot write its log. Its service manager would start it again.
    await rig.queryPostgres('select').catch(() => rig.postgres!.restart('immediate'));
  },
};

const helper = (name: string, group: string): Fault => ({
  name: `${name} is killed`,
  aim: (_rig, { rangeId }) => killing(rangeId, group),
});

/** Of a group's processes, init is the one whose id inside is 1. */
const KILL_INIT = `
  for pid in $(cat "$1/cgroup.procs" 2>/dev/null); do
    grep -qs '^NSpid:.*[[:space:]]1$' /proc/$pid/status && kill -KILL $pid && echo $pid
  done; true`;

const groupOf = ({ data }: Rig, { rangeId, systemId }: Target) =>
  folderOf('pids', `${topGroupOf(labelOf(data))}/${rangeId}/${systemId}`);

const init: Fault = {
  name: "a system's init is killed",
  failsWork: true,
  failsRequests: true,
  // A revert may replace it at any moment, so it is looked for only then.
  aim: (rig, target) => () =>
    until('an init is killed', () => asRoot('sh', '-c', KILL_INIT, 'sh', groupOf(rig, target))),
};

/** They come in this order, again and again. The first seven are one of each kind. */
const FAULTS = [
  server,
  daemon,
  postgres('the database crashes', 'immediate'),
  disk,
  helper('dnsmasq', 'dnsmasq'),
  helper('OpenVPN', 'vpn'),
  init,
  postgres('the database restarts', 'fast'),
  server,
  daemon,
  daemon,
];

export const faultsOn = (database: Database) =>
  FAULTS.filter(({ needsPostgres }) => !needsPostgres || database === 'PostgreSQL');
