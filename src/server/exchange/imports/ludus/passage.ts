// What Ludus lets from one zone into another, in a form that two allow-lists can hold.
//
// Ludus judges a pair of addresses, and its last matching rule wins. We have a subnet's outbound list, which knows only
// the destination, and the other's inbound list, which knows only the source. So for each kind of traffic they can say
// "these sources, to these destinations" and no more. Where Ludus allows another shape, the largest such part is kept.
import type { Network, Rule, Span } from './config.ts';

interface Member {
  /** As the rules know it. Absent for the zone's addresses that no machine has. */
  octet?: number;
  hostname?: string;
}

export interface Zone {
  id: number | 'public' | 'wireguard';
  members: Member[];
}

/** Traffic that every rule treats alike. `other` is whatever is not TCP, UDP or ICMP. */
export interface Slice {
  protocol: 'tcp' | 'udp' | 'icmp' | 'other';
  ports: Span;
}

const EVERY_PORT: Span = [0, 65_535];

const isInSpan = (value: number | undefined, span: Span | undefined) =>
  !span || (value !== undefined && span[0] <= value && value <= span[1]);

const names = (side: Rule['vlan_src'], { id }: Zone) =>
  side === id || (side === 'all' && typeof id === 'number');

function slicesOf(rules: Rule[]): Slice[] {
  const edges = rules.flatMap(({ ports }) => ports.flatMap(([from, to]) => [from, to + 1]));
  const starts = [...new Set([0, ...edges])]
    .filter((port) => port <= EVERY_PORT[1])
    .toSorted((a, b) => a - b);
  const spans = starts.map((from, index): Span => [from, (starts[index + 1] ?? EVERY_PORT[1] + 1) - 1]);
  return [
    ...(['tcp', 'udp'] as const).flatMap((protocol) => spans.map((ports) => ({ protocol, ports }))),
    ...(['icmp', 'other'] as const).map((protocol) => ({ protocol, ports: EVERY_PORT })),
  ];
}

function covers({ protocol, ports, action }: Rule, slice: Slice) {
  if (slice.protocol === 'icmp' && protocol === 'icmp') return true;
  // To allow one of the other protocols is not to allow them all.
  if (!['all', 'tcp', 'udp', 'icmp'].includes(protocol)) return slice.protocol === 'other' && !action;
  return (
    (protocol === 'all' || protocol === slice.protocol) &&
    ports.some((span) => slice.ports.every((port) => isInSpan(port, span)))
  );
}

/** Members that the same rules match are judged once. */
function groupsOf({ members }: Zone, spans: (Span | undefined)[]) {
  const groups = new Map<string, Member[]>();
  for (const member of members) {
    const key = spans.map((span) => Number(isInSpan(member.octet, span))).join('');
    groups.set(key, [...(groups.get(key) ?? []), member]);
  }
  return [...groups.values()];
}
type Group = Member[];

/** Machines count for more than addresses that are free. */
const weightOf = (groups: Group[]) =>
  groups.flat().reduce((sum, { hostname }) => sum + (hostname ? 1000 : 1), 0);

function defaultOf(network: Network, from: Zone, to: Zone) {
  if (to.id === 'public') return network.external_default;
  if (to.id === 'wireguard') return network.wireguard_vlan_default;
  return from.id === 'wireguard' || network.inter_vlan_default;
}

/** `spend` is told of the steps ahead, and may throw. */
export function passageBetween(network: Network, from: Zone, to: Zone, spend: (steps: number) => void) {
  const rules = network.rules.filter((rule) => names(rule.vlan_src, from) && names(rule.vlan_dst, to));
  spend(rules.length * (from.members.length + to.members.length));
  const sources = groupsOf(
    from,
    rules.map((rule) => rule.ip_last_octet_src),
  );
  const targets = groupsOf(
    to,
    rules.map((rule) => rule.ip_last_octet_dst),
  );
  const slices = slicesOf(rules);
  const ports = rules.reduce((sum, rule) => sum + rule.ports.length, 0);
  const members = from.members.length + to.members.length;
  spend(
    slices.length * (ports + sources.length * (members + targets.length * (rules.length + sources.length))),
  );

  return slices.map((slice) => {
    const matching = rules.filter((rule) => covers(rule, slice));
    const passes = ([source]: Group, [target]: Group) =>
      matching.findLast(
        (rule) =>
          isInSpan(source?.octet, rule.ip_last_octet_src) && isInSpan(target?.octet, rule.ip_last_octet_dst),
      )?.action ?? defaultOf(network, from, to);
    const reach = new Map(
      sources.map((source) => [source, new Set(targets.filter((target) => passes(source, target)))]),
    );

    // The VPN and the Internet have no list of their own, so the other side's holds for its whole subnet.
    const shapes = (from.id === 'wireguard' ? [targets] : [...reach.values()].map((reached) => [...reached]))
      .map((ends) => ({
        ends,
        starts: sources.filter((source) => ends.every((end) => reach.get(source)?.has(end))),
      }))
      .filter(({ starts }) => typeof to.id === 'number' || starts.length === sources.length)
      .map((shape) => ({ ...shape, weight: weightOf(shape.starts) * weightOf(shape.ends) }));
    const [best] = shapes.filter(({ weight }) => weight > 0).toSorted((a, b) => b.weight - a.weight);

    const isReal = (group: Group, { id }: Zone) =>
      typeof id !== 'number' || group.some(({ hostname }) => hostname);
    const isKept = (source: Group, target: Group) =>
      best?.starts.includes(source) && best.ends.includes(target);
    const narrowed = [...reach].some(([source, reached]) =>
      [...reached].some((target) => isReal(source, from) && isReal(target, to) && !isKept(source, target)),
    );
    return { slice, narrowed, sources: best?.starts.flat() ?? [], targets: best?.ends.flat() ?? [] };
  });
}
