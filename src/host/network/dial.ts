import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Socket } from 'node:net';
import { contains } from '../../contract/ranges/network/addresses.ts';
import { hasCode, PortClosedError } from '../../os/errors.ts';
import { run } from '../../os/run.ts';
import { readBoot } from '../containers/boot-record.ts';
import type { RangePlace } from '../layout.ts';
import { inNetwork } from '../linux/namespaces.ts';
import { isAlive } from '../linux/processes.ts';
import { setsockopt, socket } from '../linux/syscalls.ts';
import { directPath } from './direct-paths.ts';
import { cableOf } from './links.ts';
import { ipBatch, readRouter } from './router.ts';

const AF_INET = 2;
const SOCK_STREAM_CLOEXEC = 0x8_0001;

interface Target {
  host: string;
  port: number;
  localAddress?: string;
}

export async function connectFromRouter(
  range: RangePlace,
  target: Target,
  limitMs: number,
  prepare?: (fd: number) => void,
) {
  const fd = inNetwork(range.namespace, () => socket(AF_INET, SOCK_STREAM_CLOEXEC, 0));
  prepare?.(fd);
  const connection = new Socket({ fd });
  try {
    await once(connection.connect(target), 'connect', { signal: AbortSignal.timeout(limitMs) });
    return connection.setNoDelay();
  } catch (error) {
    connection.destroy();
    throw error;
  }
}

const [IPPROTO_TCP, TCP_QUICKACK] = [6, 12];

/** Within the kernel a connection is made at once or not at all, so a try needs little time. */
const PROBE_MS = 15;

/** Holds back the handshake's last packet and resets, so the listener is not woken and logs nothing. */
export const isListening = (range: RangePlace, host: string, port: number, limitMs = PROBE_MS) =>
  connectFromRouter(range, { host, port }, limitMs, (fd) =>
    setsockopt(fd, IPPROTO_TCP, TCP_QUICKACK, Int32Array.of(0), 4),
  ).then(
    (connection) => Boolean(connection.resetAndDestroy()),
    () => false,
  );

/** The range's network, for work that the admin box does. */
export function routerWithAdminBox(range: RangePlace) {
  const network = readRouter(range)?.network;
  if (!network?.active || !network.adminBox.on) throw new Error('The Admin Box is off');
  return network;
}

/** Long enough for a virtual machine that is not busy. One that is costs a needless look at its cable. */
const FIRST_TRY_MS = 500;

const isSilence = (error: unknown) => hasCode(error, 'ABORT_ERR', 'EHOSTUNREACH');

/** Beside silence, all that a firewall's choice of ICMP error, or a reset, makes of a connection. */
export const isPortClosed = (error: unknown) =>
  isSilence(error) ||
  hasCode(
    error,
    'ECONNREFUSED',
    'ECONNRESET',
    'ENETUNREACH',
    'EHOSTDOWN',
    'ENONET',
    'ENOPROTOOPT',
    'ENOTSUP',
    'EPROTO',
  );

function cableAt(range: RangePlace, address: string) {
  for (const systemId of range.systemIds()) {
    const boot = readBoot(range.system(systemId));
    const position = boot?.spec.interfaces.findIndex((each) => each.address === address) ?? -1;
    if (boot && position >= 0 && isAlive(boot.process))
      return boot.machine?.taps[position] ?? cableOf(boot.process.pid, position);
  }
  return undefined;
}

/** A system may change its MAC. The last that was heard on its own cable is taken. */
async function renewDirectPath(range: RangePlace, host: string) {
  const cable = cableAt(range, host);
  if (!cable) return;
  const listed = await inNetwork(range.namespace, () =>
    run(['bridge', '-json', '-statistics', 'fdb', 'show', 'brport', cable, 'dynamic']),
  );
  const heard = JSON.parse(listed) as { mac: string; updated: number }[];
  await ipBatch(range, directPath(cable, host, heard.toSorted((a, b) => a.updated - b.updated)[0]?.mac));
}

/** One that has been silent for long is no longer known to the bridge, so it is made to speak first. */
async function lookForSystem(range: RangePlace, host: string, port: number) {
  await ipBatch(range, [`neighbour flush to ${host}`]);
  await isListening(range, host, port);
  await renewDirectPath(range, host);
}

const MAC_CHECK_MS = 2000;

/** Keeps a terminal going in which its user changes the MAC. ARP can lie, so it only says when to look. */
function followMac(range: RangePlace, host: string, connection: Socket) {
  let lookedAt = '';
  async function check() {
    const table = inNetwork(range.namespace, () => readFileSync('/proc/thread-self/net/arp', 'utf8'));
    const entries = table.split('\n').filter((line) => line.startsWith(`${host} `));
    const macs = new Set(entries.map((line) => line.split(/ +/)[3]));
    if (macs.size < 2 || String(entries) === lookedAt) return;
    lookedAt = String(entries);
    await renewDirectPath(range, host);
  }
  // The router or the cable may go at any moment, and the connection then ends by itself.
  const timer = setInterval(() => void check().catch(() => {}), MAC_CHECK_MS).unref();
  return connection.once('close', () => clearInterval(timer));
}

/** A connection from the admin box to the system that was given this address, and to no other. */
export async function dial(range: RangePlace, host: string, port: number) {
  const network = routerWithAdminBox(range);
  if (!network.subnets.some(({ cidr }) => contains(cidr, host)))
    throw new Error(`${host} is not in this range`);

  const target = { host, port, localAddress: network.adminBox.address };
  return connectFromRouter(range, target, FIRST_TRY_MS)
    .catch(async (error: unknown) => {
      if (!isSilence(error)) throw error;
      // The cable may go at any moment, and then the second try says so.
      await lookForSystem(range, host, port).catch(() => {});
      return connectFromRouter(range, target, 10_000 - FIRST_TRY_MS);
    })
    .then((connection) => followMac(range, host, connection))
    .catch((error: unknown) => {
      if (hasCode(error, 'ECONNREFUSED'))
        throw new PortClosedError(`Nothing listens on port ${port} of ${host}`);
      if (isPortClosed(error)) throw new PortClosedError(`${host} does not answer on port ${port}`);
      throw error;
    });
}
