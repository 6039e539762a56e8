// Each range has a router of its own: a network namespace with a bridge for each subnet.
// Nothing joins it to the host or to another range, so ranges may share addresses.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gatewayOf, prefixOf } from '../../contract/ranges/network/addresses.ts';
import { messageOf } from '../../os/errors.ts';
import { run } from '../../os/run.ts';
import type { RangePlace } from '../layout.ts';
import { destroyGroup } from '../linux/cgroups.ts';
import { detach } from '../linux/mounts.ts';
import { createNetworkNamespace, inNetwork, isNamespace } from '../linux/namespaces.ts';
import { isAlive, type ProcessRef } from '../linux/processes.ts';
import type { Network } from '../protocol.ts';
import { noteRecord, readRecord } from '../records.ts';
import { capRange } from '../tuning.ts';
import { directPathRouting } from './direct-paths.ts';
import { type Dnsmasq, ensureDnsmasq } from './dnsmasq.ts';
import { bridgeOf, macOf } from './names.ts';
import { rulesetOf } from './ruleset.ts';
import { ensureUplink, hostNetworks } from './uplink.ts';

/** Raised when routers are made differently, so that those which run through an upgrade are made over. */
const DESIGN = 2;

interface Router {
  design?: number;
  network: Network;
  /** Set while a change is being made, so that one cut short is done again in full. */
  changing?: boolean;
  hostNetworks?: string[];
  dnsmasq?: Dnsmasq;
  uplink?: ProcessRef;
}

const recordPath = (range: RangePlace) => join(range.run, 'router.json');

export const readRouter = (range: RangePlace) => readRecord<Router>(recordPath(range));

/** The version that the router holds, unless part of it has died or the host's addresses have changed. */
export function healthyVersion(
  router: Router | undefined,
  currentHostNetworks: () => string[] = hostNetworks,
) {
  if (!router || router.changing) return undefined;
  const { active, egress, version } = router.network;
  if (!active) return version;
  if (router.design !== DESIGN) return undefined;
  const wayOut =
    !egress || (isAlive(router.uplink) && String(router.hostNetworks) === String(currentHostNetworks()));
  return isAlive(router.dnsmasq?.process) && wayOut ? version : undefined;
}

const SETTINGS = {
  'ipv4/ip_forward': 1,
  'ipv4/conf/all/send_redirects': 0,
  'ipv4/conf/default/send_redirects': 0,
  // A new namespace takes the host's value, and the router must answer for an address that it has borrowed.
  'ipv4/conf/all/arp_ignore': 0,
  'ipv4/conf/default/arp_ignore': 0,
  // Has the one forward chain filter traffic within a subnet too.
  'bridge/bridge-nf-call-iptables': 1,
};

function tune(range: RangePlace) {
  inNetwork(range.namespace, () => {
    for (const [name, value] of Object.entries(SETTINGS))
      writeFileSync(`/proc/sys/net/${name}`, String(value));
    if (existsSync('/proc/sys/net/ipv6')) writeFileSync('/proc/sys/net/ipv6/conf/default/disable_ipv6', '1');
  });
}

export const ipBatch = (range: RangePlace, commands: string[]) =>
  inNetwork(range.namespace, () => run(['ip', '-batch', '-'], { input: `${commands.join('\n')}\n` }));

export const linksOf = (range: Pick<RangePlace, 'namespace'>) =>
  inNetwork(
    range.namespace,
    () => readFileSync('/proc/thread-self/net/dev', 'utf8').match(/\S+(?=:)/g) ?? ([] as string[]),
  );

const WAITING_PACKETS = 4;

function linkCommands(range: RangePlace, network: Network) {
  const { subnets, adminBox } = network;
  const present = linksOf(range).filter((name) => name.startsWith('net-'));
  const wanted = subnets.map(({ cidr }) => bridgeOf(cidr));
  return [
    'link set lo up',
    ...present.filter((name) => !wanted.includes(name)).map((name) => `link delete ${name}`),
    ...subnets.flatMap(({ cidr }) => {
      const [bridge, gateway] = [bridgeOf(cidr), gatewayOf(cidr)];
      const create = `link add ${bridge} address ${macOf(gateway)} up type bridge mcast_snooping 0`;
      return [
        ...(present.includes(bridge) ? [] : [create]),
        `address replace ${gateway}/${prefixOf(cidr)} dev ${bridge}`,
        // What waits for an address that nobody has is kernel memory, which counts toward no limit.
        `ntable change name arp_cache dev ${bridge} queue ${WAITING_PACKETS}`,
      ];
    }),
    // The admin box is the router itself, under an address that it has only while the box is on.
    `address replace ${adminBox.address}/32 dev lo`,
    ...(adminBox.on ? [] : [`address delete ${adminBox.address}/32 dev lo`]),
    ...directPathRouting(network),
  ];
}

/** Unlike a route, a routing rule cannot be replaced, and a standing router has it already. */
async function wire(range: RangePlace, network: Network) {
  const commands = linkCommands(range, network);
  await ipBatch(range, commands).catch((error: unknown) => {
    if (!messageOf(error).includes(`File exists\nCommand failed -:${commands.length}`)) throw error;
  });
}

const wiringOf = ({ subnets, adminBox }: Network) =>
  JSON.stringify([subnets.map(({ cidr }) => cidr), adminBox]);

async function removeRouter(range: RangePlace) {
  await Promise.all(['dnsmasq', 'uplink'].map((helper) => destroyGroup(`${range.group}/${helper}`)));
  await detach(range.namespace);
  rmSync(range.namespace, { force: true });
}

export async function ensureRouter(range: RangePlace, network: Network, log: (line: string) => void) {
  mkdirSync(range.run, { recursive: true, mode: 0o711 });
  const found = readRouter(range);
  noteRecord(recordPath(range), { ...found, network: found?.network ?? network, changing: true });
  if (!network.active) {
    await removeRouter(range);
    return noteRecord(recordPath(range), { network });
  }

  const standing = isNamespace(range.namespace);
  const before =
    standing && found?.network.active && !found.changing && found.design === DESIGN ? found : undefined;
  if (!standing) createNetworkNamespace(range.namespace);
  if (!before) {
    tune(range);
    capRange(range.group);
  }

  const networks = network.egress ? hostNetworks() : [];
  const ruleset = rulesetOf(network, networks);
  const sameRules = before && rulesetOf(before.network, before.hostNetworks ?? []) === ruleset;
  const sameWiring = before && wiringOf(before.network) === wiringOf(network);

  // None of the three needs another. All are waited for, so that a failure leaves nothing still running.
  const dnsmasq = ensureDnsmasq(range, network, before?.dnsmasq);
  const steps = [
    dnsmasq,
    sameRules || inNetwork(range.namespace, () => run(['nft', '-f', '-'], { input: ruleset })),
    sameWiring || wire(range, network),
  ].map((step) => Promise.resolve(step));
  await Promise.allSettled(steps);
  await Promise.all(steps);
  // Only behind its rules.
  const uplink = await ensureUplink(range, network.egress !== null, before?.uplink);

  noteRecord(recordPath(range), {
    design: DESIGN,
    network,
    hostNetworks: networks,
    dnsmasq: await dnsmasq,
    uplink,
  } satisfies Router);
  for (const { cidr, inbound, outbound } of network.subnets) {
    log(
      `${cidr}: gateway ${gatewayOf(cidr)}, ${inbound.length} inbound and ${outbound.length} outbound rules`,
    );
  }
  log(`DHCP and DNS are up. ${uplink ? 'The internet is reachable' : 'There is no way to the internet'}`);
}
