import { closeSync, openSync } from 'node:fs';
import type { RangePlace } from '../layout.ts';
import { inNetwork } from '../linux/namespaces.ts';
import { ioctlHere } from '../linux/syscalls.ts';
import { directPath } from '../network/direct-paths.ts';
import { bridgeOf } from '../network/names.ts';
import { ipBatch, readRouter } from '../network/router.ts';
import type { System } from '../protocol.ts';

const TUNSETIFF = 0x4004_54ca;
const IFF_TAP_NO_PI_VNET_HDR = 0x5002;
const IFREQ = { size: 40, flags: 16 };

/** A cable in the range's router, which lasts for as long as its descriptor is open anywhere. */
export function openTap(range: RangePlace) {
  if (!readRouter(range)?.network.active) throw new Error("The range's network is not up");
  const request = Buffer.alloc(IFREQ.size);
  request.write('vm-%d');
  request.writeUInt16LE(IFF_TAP_NO_PI_VNET_HDR, IFREQ.flags);
  const fd = inNetwork(range.namespace, () => openSync('/dev/net/tun', 'r+'));
  try {
    ioctlHere(fd, TUNSETIFF, request);
  } catch (error) {
    closeSync(fd);
    throw error;
  }
  return { fd, name: request.toString('latin1', 0, request.indexOf(0)) };
}

/** Puts each cable into the subnet of the interface at its position. One with no interface leads nowhere. */
export async function plugTaps(range: RangePlace, taps: string[], interfaces: System['interfaces']) {
  const commands = taps.flatMap((tap, position) => {
    const wanted = interfaces[position];
    if (!wanted) return `link set ${tap} nomaster down`;
    const subnet = readRouter(range)?.network.subnets.find(({ id }) => id === wanted.subnetId);
    if (!subnet) throw new Error(`The range has no subnet for ${wanted.address}`);
    return [`link set ${tap} master ${bridgeOf(subnet.cidr)} up`, ...directPath(tap, wanted.address)];
  });
  await ipBatch(range, commands);
}
