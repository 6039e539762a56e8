// Writes each VLAN's inbound and outbound lists, so that they never let through what Ludus would stop.
import {
  addressAt,
  contains,
  overlaps,
  prefixOf,
  sizeOf,
} from '../../../../contract/ranges/network/addresses.ts';
import { DEFAULT_RANGE_CIDR, vpnPoolsOf } from '../../../../contract/ranges/network/layout.ts';
import { formatPorts } from '../../../../contract/ranges/network/ports.ts';
import { ANYWHERE } from '../../../../contract/ranges/network/rules.ts';
import { type Findings, refusalOf } from '../findings.ts';
import type { Network, Rule } from './config.ts';
import { passageBetween, type Slice, type Zone } from './passage.ts';

const MAX_STEPS = 20_000_000;

const VPN: Zone = { id: 'wireguard', members: [{}] };
const INTERNET: Zone = { id: 'public', members: [{}] };

export const subnetOf = (vlan: number) => `${addressAt(DEFAULT_RANGE_CIDR, vlan * 256)}/24`;

const titleOf = ({ id }: Zone) =>
  ({ public: 'the Internet', wireguard: 'the VPN' })[String(id)] ?? `VLAN ${id}`;

/** The fewest blocks that hold all of `block` but the holes. */
function without(block: string, holes: string[]): string[] {
  if (!holes.some((hole) => overlaps(hole, block))) return [block];
  if (holes.some((hole) => contains(hole, block))) return [];
  const halves = [0, sizeOf(block) / 2].map((offset) => `${addressAt(block, offset)}/${prefixOf(block) + 1}`);
  return halves.flatMap((half) => without(half, holes));
}

/** Slices come in order, and those that touch are joined. */
function trafficOf(slices: Slice[]): { protocol?: string; ports?: string }[] {
  const joined: Slice[] = [];
  for (const { protocol, ports } of slices) {
    const last = joined.at(-1);
    if (last?.protocol === protocol && last.ports[1] + 1 === ports[0]) last.ports[1] = ports[1];
    else joined.push({ protocol, ports: [...ports] });
  }
  const written = joined.map(({ protocol, ports: [fromPort, toPort] }) => {
    const ports = formatPorts({ fromPort, toPort });
    return ports === '*' ? { protocol } : { protocol, ports };
  });
  if (written.filter(({ ports }) => !ports).length === 4) return [{}];
  return written.filter(({ protocol }) => protocol !== 'other');
}

type Passage = ReturnType<typeof passageBetween>;

/** One side of a passage as rules: for the whole zone where it can be, and else for its machines. */
function rulesOf(passage: Passage, side: 'sources' | 'targets', zone: Zone, whole: string[]) {
  const byPeer = new Map<string, Slice[]>();
  for (const { slice, [side]: members } of passage) {
    const peers =
      members.length === zone.members.length ? whole : members.flatMap(({ hostname }) => hostname ?? []);
    for (const peer of peers) {
      if (!byPeer.has(peer)) byPeer.set(peer, []);
      byPeer.get(peer)?.push(slice);
    }
  }
  return [...byPeer].flatMap(([peer, slices]) => trafficOf(slices).map((traffic) => ({ peer, ...traffic })));
}

/** A rule that we cannot follow is kept only if it denies, and then for all that it might mean. */
function usable(rule: Rule, index: number, findings: Findings): Rule[] {
  const title = rule.name || `rule ${index + 1}`;
  if (rule.vlan_src === 'public' && rule.action)
    findings.note('Nothing can connect from the Internet, so these rules are left out', title);
  if (!['all', 'tcp', 'udp', 'icmp'].includes(rule.protocol) && rule.action)
    findings.note('Rules here know TCP, UDP and ICMP, so these are left out', title);
  const [source, target] = [rule.vlan_src, rule.vlan_dst].map(
    (side) => side === 'wireguard' || side === 'public',
  );
  if (!(source && rule.ip_last_octet_src) && !(target && rule.ip_last_octet_dst)) return [rule];
  findings.note(
    'These name addresses outside the range. One that allows is left out, and one that denies holds for all',
    title,
  );
  const widened = {
    ...rule,
    ...(source && { ip_last_octet_src: undefined }),
    ...(target && { ip_last_octet_dst: undefined }),
  };
  return rule.action ? [] : [widened];
}

export function allowListsOf(
  name: string,
  given: Network,
  vlans: (Zone & { id: number })[],
  findings: Findings,
) {
  const network = { ...given, rules: given.rules.flatMap((rule, index) => usable(rule, index, findings)) };
  let steps = 0;
  function spend(more: number) {
    steps += more;
    if (steps > MAX_STEPS)
      throw refusalOf(`${name}: network.rules`, 'They tell too many machines and ports apart');
  }
  function between(from: Zone, to: Zone) {
    const passage = passageBetween(network, from, to, spend);
    if (passage.some(({ narrowed, slice }) => narrowed && slice.protocol !== 'other'))
      findings.note(
        'Rules here hold for a whole subnet, so some of what Ludus allowed to single machines is blocked',
        `from ${titleOf(from)} to ${titleOf(to)}`,
      );
    return passage;
  }

  // Ludus cannot filter within a VLAN.
  const lists = vlans.map((zone) => {
    const own = { peer: subnetOf(zone.id) };
    return {
      zone,
      inbound: [own, ...rulesOf(between(VPN, zone), 'sources', VPN, ['admin-vpn'])],
      outbound: [own],
    };
  });
  for (const from of lists) {
    let picksMachines = false;
    for (const to of lists.filter((other) => other !== from)) {
      const passage = between(from.zone, to.zone);
      picksMachines ||= passage.some(
        ({ targets }) => targets.length > 0 && targets.length < to.zone.members.length,
      );
      to.inbound = to.inbound.concat(rulesOf(passage, 'sources', from.zone, [subnetOf(from.zone.id)]));
      from.outbound = from.outbound.concat(rulesOf(passage, 'targets', to.zone, [subnetOf(to.zone.id)]));
    }
    // `anywhere` takes in the range and the VPN, so it is cut where that would open more of them.
    const toVpn = between(from.zone, VPN);
    const holes = [
      ...(picksMachines ? [DEFAULT_RANGE_CIDR] : []),
      ...(toVpn.some(({ targets }) => targets.length === 0) ? [vpnPoolsOf(DEFAULT_RANGE_CIDR).admin] : []),
    ];
    from.outbound = from.outbound.concat(
      rulesOf(toVpn, 'targets', VPN, ['admin-vpn']),
      rulesOf(
        between(from.zone, INTERNET),
        'targets',
        INTERNET,
        holes.length > 0 ? without(ANYWHERE, holes) : ['anywhere'],
      ),
    );
  }
  return lists.map(({ zone, inbound, outbound }) => ({
    name: titleOf(zone),
    cidr: subnetOf(zone.id),
    inbound: inbound.map(({ peer, ...traffic }) => ({ from: peer, ...traffic })),
    outbound: outbound.map(({ peer, ...traffic }) => ({ to: peer, ...traffic })),
  }));
}
