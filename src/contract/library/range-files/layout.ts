import type { Problem } from '../../fields.ts';
// Works out what a range file leaves open (addresses, rules, the admin subnet), and what it gets wrong.
import { hostNamedBy, noSuchHost } from '../../ranges/apps/hosts.ts';
import {
  addressAt,
  contains,
  firstUsableAddress,
  normalCidr,
  sizeOf,
} from '../../ranges/network/addresses.ts';
import { ADMIN_SUBNET_NAME, adminSubnetOf, vpnPoolsOf } from '../../ranges/network/layout.ts';
import { allowAll, defaultInbound, defaultOutbound, type FirewallRule } from '../../ranges/network/rules.ts';
import {
  attackerInterfaceProblem,
  subnetCidrProblem,
  systemAddressProblem,
} from '../../ranges/network/validation.ts';
import { scriptOrderProblem } from '../../ranges/scripts/entities.ts';
import type { FileProblem } from './fields.ts';
import { blockOf, namedPeers, ruleOf, type Traffic } from './rules.ts';

interface GivenSubnet {
  name: string;
  description: string;
  cidr: string;
  admin: boolean;
  reachableFrom?: string[];
  inbound?: (Traffic & { from: string })[];
  outbound?: (Traffic & { to: string })[];
}

interface Given {
  cidr: string;
  attackerInterface?: string;
  domain?: string;
  subnets: GivenSubnet[];
  systems: { hostname: string; subnet?: string; address?: string; secondAddress?: string; after: string[] }[];
  apps: { url: string }[];
}

type Report = (at: PropertyKey[], message: Problem) => void;

/** By lower-case hostname, the first address first. */
type Addresses = Map<string, string[]>;

/** Those below it are left for what people place by hand. */
const FIRST_CHOSEN_OFFSET = 10;

const noSuchSystem = (hostname: string) => `No system has the hostname "${hostname}"`;

function subnetsOf({ cidr, subnets }: Given, report: Report): GivenSubnet[] {
  const admin = { name: ADMIN_SUBNET_NAME, description: '', cidr: adminSubnetOf(cidr), admin: true };
  const added = subnets.some((subnet) => subnet.admin) ? [] : [admin];
  for (const [index, subnet] of subnets.entries()) {
    const earlier = [...added, ...subnets.slice(0, index)];
    const taken = earlier.map((other) => other.cidr);
    report(['subnets', index, 'cidr'], subnetCidrProblem(subnet.cidr, cidr, taken));
    if (subnet.admin && earlier.some((other) => other.admin))
      report(['subnets', index, 'admin'], 'Range can have only one admin subnet');
    if (subnet.reachableFrom && subnet.inbound)
      report(['subnets', index], 'Give a subnet either `reachableFrom` or `inbound`');
  }
  if (subnets.every((subnet) => subnet.admin)) report(['subnets'], 'Range must have at least 1 subnet');
  return [...subnets, ...added];
}

/** Hands out a subnet's addresses in order, and goes on where it left off. */
function* addressesIn(cidr: string) {
  const last = sizeOf(cidr) - 1;
  for (let offset = FIRST_CHOSEN_OFFSET; offset < last; offset += 1) yield addressAt(cidr, offset);
  for (let offset = 4; offset < FIRST_CHOSEN_OFFSET; offset += 1) yield addressAt(cidr, offset);
}

function placeSystems(
  { systems }: Given,
  subnets: GivenSubnet[],
  taken: Set<string>,
  former: ReadonlyMap<string, string>,
  report: Report,
): Addresses {
  const claim = (at: PropertyKey[], address: string, within: GivenSubnet | undefined) => {
    const home = within ?? subnets.find(({ cidr }) => contains(cidr, address));
    report(at, home ? systemAddressProblem(address, home.cidr, taken) : 'No subnet holds it');
    taken.add(address);
  };
  const placed = systems.map(({ subnet, address, secondAddress, hostname }, index) => {
    const named = subnets.find(({ name }) => name === subnet);
    if (subnet !== undefined && !named)
      report(['systems', index, 'subnet'], `No subnet is called "${subnet}"`);
    if (address) claim(['systems', index, 'address'], address, named);
    if (secondAddress) claim(['systems', index, 'secondAddress'], secondAddress, undefined);
    const home = named ?? subnets.find(({ admin }) => !admin);
    return { key: hostname.toLowerCase(), address, secondAddress, cidr: home?.cidr ?? '' };
  });

  for (const system of placed) {
    const kept = former.get(system.key);
    if (system.address || !kept || systemAddressProblem(kept, system.cidr, taken)) continue;
    system.address = kept;
    taken.add(kept);
  }

  const sources = new Map(subnets.map(({ cidr }) => [cidr, addressesIn(cidr)]));
  const addresses: Addresses = new Map();
  for (const [index, { key, cidr, secondAddress, ...system }] of placed.entries()) {
    let address = system.address;
    if (!address) {
      do address = sources.get(cidr)?.next().value ?? undefined;
      while (address && taken.has(address));
    }
    if (!address) report(['systems', index], 'Its subnet has no free address left');
    if (addresses.has(key)) report(['systems', index, 'hostname'], 'Another system has this hostname');
    else addresses.set(key, [address ?? [], secondAddress ?? []].flat());
    if (address) taken.add(address);
  }
  return addresses;
}

function checkOrder({ systems }: Given, addresses: Addresses, report: Report) {
  const lower = (hostnames: string[]) => hostnames.map((each) => each.toLowerCase());
  const order = new Map(systems.map(({ hostname, after }) => [hostname.toLowerCase(), lower(after)]));
  for (const [index, { hostname, after }] of systems.entries()) {
    const unknown = after.find((each) => !addresses.has(each.toLowerCase()));
    const problem = unknown ? noSuchSystem(unknown) : scriptOrderProblem(hostname.toLowerCase(), order);
    report(['systems', index, 'after'], problem);
    // Every system on a circle would be reported, and finding each takes a walk of its own.
    if (problem) return;
  }
}

function rulesOf(
  subnet: GivenSubnet,
  range: { cidr: string; attackerInterface: string; names: ReadonlyMap<string, string> },
  report: Report,
) {
  const read = (at: PropertyKey[], key: string, peer: string, traffic: Traffic): FirewallRule[] => {
    const block = blockOf(peer, range.names);
    if (!block) report([...at, key], `"${peer}" is neither a system's hostname nor a CIDR range`);
    if (traffic.ports && (traffic.protocol === 'all' || traffic.protocol === 'icmp'))
      report([...at, 'ports'], 'Only `tcp` and `udp` have ports');
    return block ? [ruleOf(block, traffic)] : [];
  };
  const reachable = subnet.reachableFrom && [
    allowAll(subnet.cidr, subnet.name),
    ...subnet.reachableFrom.flatMap((hostname) => {
      const block = range.names.get(hostname.toLowerCase());
      if (!block) report(['reachableFrom'], noSuchSystem(hostname));
      return block ? allowAll(block, hostname) : [];
    }),
    allowAll(vpnPoolsOf(range.cidr).admin, 'Admin VPN'),
  ];
  return {
    inbound:
      reachable ??
      subnet.inbound?.flatMap((rule, index) => read(['inbound', index], 'from', rule.from, rule)) ??
      defaultInbound(range.cidr, contains(subnet.cidr, range.attackerInterface)),
    outbound:
      subnet.outbound?.flatMap((rule, index) => read(['outbound', index], 'to', rule.to, rule)) ??
      defaultOutbound(range.cidr),
  };
}

/**
 * `former` has the addresses that systems hold now, by lower-case hostname. One whose file leaves its address
 * open keeps that, so that adding a system moves no other. There is no layout while there are problems.
 */
export function layOut(given: Given, former: ReadonlyMap<string, string> = new Map()) {
  const problems: FileProblem[] = [];
  const report: Report = (at, message) => {
    if (message) problems.push([at, message]);
  };

  const listed = subnetsOf(given, report);
  if (problems.length > 0) return { problems };
  const cidr = normalCidr(given.cidr);
  const all = listed.map((subnet) => ({ ...subnet, cidr: normalCidr(subnet.cidr) }));

  const attackerInterface =
    given.attackerInterface ?? firstUsableAddress(all.find(({ admin }) => !admin)?.cidr ?? cidr);
  const cidrs = all.map((subnet) => subnet.cidr);
  report(['attackerInterface'], attackerInterfaceProblem(attackerInterface, cidrs));

  const addresses = placeSystems(given, all, new Set([attackerInterface]), former, report);
  checkOrder(given, addresses, report);
  const hosts = Array.from(addresses, ([hostname, own]) => ({ hostname, addresses: own }));
  for (const [index, { url }] of given.apps.entries())
    if (!hostNamedBy(url, hosts, given.domain)) report(['apps', index, 'url'], noSuchHost(url));

  const names = new Map([
    ...hosts.map(({ hostname, addresses: [first] }) => [hostname, `${first}/32`] as const),
    ...namedPeers(cidr),
  ]);
  const subnets = all.map((subnet, index) => ({
    name: subnet.name,
    description: subnet.description,
    cidr: subnet.cidr,
    admin: subnet.admin,
    ...rulesOf(subnet, { cidr, attackerInterface, names }, (at, message) =>
      report(['subnets', index, ...at], message),
    ),
  }));
  if (problems.length > 0) return { problems };

  const addressesOf = (hostname: string) => addresses.get(hostname.toLowerCase()) ?? [];
  return { problems, layout: { cidr, attackerInterface, subnets, addressesOf } };
}
