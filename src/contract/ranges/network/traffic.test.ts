import fc from 'fast-check';
import { expect, test } from 'vitest';
import { arbitraryRules, EVERY_KIND, kindOf } from '../../../../test/support/firewall-rules.ts';
import { forward } from '../../../../test/support/nftables.ts';
import { bridgeOf } from '../../../host/network/names.ts';
import { rulesetOf } from '../../../host/network/ruleset.ts';
import { allowAll } from './rules.ts';
import { PROTOCOLS, trafficVerdict } from './traffic.ts';

// A subnet's id is its network here.
const CIDRS = ['10.10.0.0/24', '10.10.1.0/24', '10.10.8.0/28'];
const INTERFACES = CIDRS.flatMap((SubnetId) =>
  [4, 5, 6].map((host) => ({ SubnetId, IpAddress: SubnetId.replace(/0\/\d+$/, String(host)) })),
);
const PORTS = [0, 22, 79, 80, 81, 65535];

const rules = arbitraryRules(
  INTERFACES.map(({ IpAddress }) => IpAddress),
  PORTS,
);
const subnets = fc.tuple(
  ...CIDRS.map((Id) =>
    fc.record({ Inbound: rules, Outbound: rules }).map((lists) => ({ Id, Name: Id, ...lists })),
  ),
);
const question = fc.record({
  ends: fc.shuffledSubarray(INTERFACES, { minLength: 2, maxLength: 3 }),
  protocol: fc.constantFrom(...PROTOCOLS),
  port: fc.constantFrom(...PORTS),
});

test("the verdict, and the rule that it names, are those of the router's ruleset", () => {
  const seen = new Set<string>();
  fc.assert(
    fc.property(subnets, fc.array(question, { minLength: 10 }), fc.boolean(), (lists, questions, online) => {
      const network: any = {
        cidr: '10.10.0.0/16',
        subnets: lists.map(({ Id, Inbound, Outbound }) => ({
          id: Id,
          cidr: Id,
          inbound: Inbound,
          outbound: Outbound,
        })),
        egress: online ? { allowed: [], blocked: [] } : null,
        adminBox: { address: '10.10.8.10', on: true },
      };
      const ruleset = rulesetOf(network, []);

      for (const {
        ends: [to, ...own],
        ...traffic
      } of questions) {
        const verdict = trafficVerdict(lists, { NetworkInterfaces: own }, to!, traffic);
        const { accepted, returns } = forward(ruleset, {
          iifname: bridgeOf(verdict.source.SubnetId),
          oifname: bridgeOf(to!.SubnetId),
          saddr: verdict.source.IpAddress,
          daddr: to!.IpAddress,
          protocol: traffic.protocol,
          dport: traffic.port,
        });
        const [out = -1, into = -1] = verdict.checks.map(({ subnet, direction, rule }) =>
          subnet[direction].indexOf(rule!),
        );
        const named = out < 0 ? [] : [out, into].filter((place) => place >= 0);
        expect({ accepted, returns }).toEqual({ accepted: verdict.passes, returns: named });
        seen.add(kindOf(verdict));
      }
    }),
    { numRuns: 200 },
  );
  expect(seen).toEqual(EVERY_KIND);
});

const SSH = { protocol: 'tcp', port: 22 } as const;
const [first, , , second, neighbour, , elsewhere] = INTERFACES;
const gateway = { NetworkInterfaces: [first!, second!] };

test("a system with two interfaces sends from the one on the destination's subnet, else from its first", () => {
  const open = [allowAll('0.0.0.0/0', '')];
  const lists = CIDRS.map((Id) => ({ Id, Name: Id, Inbound: open, Outbound: open }));
  expect(trafficVerdict(lists, gateway, neighbour!, SSH).source).toBe(second);
  expect(trafficVerdict(lists, gateway, elsewhere!, SSH).source).toBe(first);
});

test('a system reaches its own addresses with no rule', () => {
  const lists = CIDRS.map((Id) => ({ Id, Name: Id, Inbound: [], Outbound: [] }));
  expect(trafficVerdict(lists, gateway, second!, SSH)).toMatchObject({ passes: true, checks: [] });
});
