// A range's way out is slirp4netns, which turns its packets into ordinary sockets on the host.
// The host's routes and firewall are never touched. What it may reach is decided by the router's ruleset.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { networkInterfaces } from 'node:os';
import type { Readable } from 'node:stream';
import { normalCidr, UPLINK_CIDR } from '../../contract/ranges/network/addresses.ts';
import type { RangePlace } from '../layout.ts';
import { destroyGroup, inGroup } from '../linux/cgroups.ts';
import { isAlive, processRef, type ProcessRef } from '../linux/processes.ts';
import { UPLINK } from './names.ts';

/** The networks that the host is on, public ones too. They hold every address that it has. */
export function hostNetworks() {
  const own = Object.values(networkInterfaces()).flatMap((addresses) => addresses ?? []);
  const networks = own
    .filter(({ family }) => family === 'IPv4')
    .map(({ cidr, address }) => cidr ?? `${address}/32`);
  return [...new Set(networks.map(normalCidr))].toSorted();
}

const READY_FD = 3;

/** Each connection takes one of the host's ports, of which there are 28,000 or so. */
const MAX_SOCKETS = 4096;

async function start(range: RangePlace, group: string) {
  const [program = '', ...args] = inGroup(group, [
    'prlimit',
    `--nofile=${MAX_SOCKETS}`,
    'slirp4netns',
    '--configure',
    `--cidr=${UPLINK_CIDR}`,
    '--mtu=65520',
    '--disable-host-loopback',
    '--enable-sandbox',
    '--enable-seccomp',
    `--ready-fd=${READY_FD}`,
    '--netns-type=path',
    range.namespace,
    UPLINK,
  ]);
  const child = spawn(program, args, { detached: true, stdio: ['ignore', 'ignore', 'ignore', 'pipe'] });
  const ready = child.stdio[READY_FD] as Readable;
  await Promise.race([once(ready, 'readable'), once(child, 'error')]);
  const answered = ready.read() !== null;
  ready.destroy();
  child.unref();
  if (!answered || !child.pid)
    throw new Error('slirp4netns did not start, so the range has no way to the internet');
  return processRef(child.pid);
}

export async function ensureUplink(range: RangePlace, wanted: boolean, current: ProcessRef | undefined) {
  if (wanted && isAlive(current)) return current;
  const group = `${range.group}/uplink`;
  await destroyGroup(group);
  return wanted ? start(range, group) : undefined;
}
