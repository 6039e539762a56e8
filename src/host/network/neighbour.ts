// A look at a port from an address that a system's firewall cannot tell from any other machine on its subnet.
import { randomInt } from 'node:crypto';
import { readFileSync } from 'node:fs';
import {
  addressAt,
  contains,
  gatewayOf,
  isReserved,
  sizeOf,
} from '../../contract/ranges/network/addresses.ts';
import type { RangePlace } from '../layout.ts';
import { inNetwork } from '../linux/namespaces.ts';
import { connectFromRouter, isListening, isPortClosed, routerWithAdminBox } from './dial.ts';
import { ipBatch } from './router.ts';

const TRIES = 16;
const ARP_MS = 100;
const CONNECT_MS = 2000;
/** The kernel then takes the address away, so not even a crash leaves it behind. */
const BORROWED_SECONDS = 4;

/** A guest may have taken an address that we never gave out. Knocking on it makes the router ask by ARP. */
async function isInUse(range: RangePlace, address: string) {
  await isListening(range, address, 9, ARP_MS);
  const table = inNetwork(range.namespace, () => readFileSync('/proc/thread-self/net/arp', 'utf8'));
  return table.split('\n').some((line) => line.startsWith(`${address} `) && line.split(/\s+/)[2] !== '0x0');
}

/** In a subnet that is nearly full, the gateway's has to do. */
async function borrowAddress(range: RangePlace, cidr: string, taken: Set<string>) {
  for (let tries = 0; tries < TRIES; tries += 1) {
    const address = addressAt(cidr, randomInt(sizeOf(cidr)));
    if (taken.has(address) || isReserved(cidr, address) || (await isInUse(range, address))) continue;
    const lifetime = `valid_lft ${BORROWED_SECONDS} preferred_lft ${BORROWED_SECONDS}`;
    await ipBatch(range, [`address replace ${address}/32 dev lo ${lifetime}`]);
    return address;
  }
  return gatewayOf(cidr);
}

export async function isOpenToNeighbours(range: RangePlace, host: string, port: number) {
  const { subnets, hosts, adminBox } = routerWithAdminBox(range);
  const subnet = subnets.find(({ cidr }) => contains(cidr, host));
  if (!subnet) throw new Error(`${host} is not in this range`);
  const taken = new Set([adminBox.address, ...hosts.flatMap(({ addresses }) => addresses)]);
  const localAddress = await borrowAddress(range, subnet.cidr, taken);
  return connectFromRouter(range, { host, port, localAddress }, CONNECT_MS).then(
    (connection) => Boolean(connection.resetAndDestroy()),
    (error: unknown) => {
      if (!isPortClosed(error)) throw error;
      return false;
    },
  );
}
