// Sends real packets between the systems of one range, under generated rules, and compares with the verdicts.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Range } from '../../src/contract/ranges/lifecycle/entities.ts';
import { saveSubnet } from '../../src/contract/ranges/network/endpoints.ts';
import { allowAll } from '../../src/contract/ranges/network/rules.ts';
import { type Traffic, trafficVerdict } from '../../src/contract/ranges/network/traffic.ts';
import { saveSystemNetwork } from '../../src/contract/ranges/systems/settings.ts';
import { arbitraryRules, EVERY_KIND, kindOf } from '../support/firewall-rules.ts';
import { useMachines } from '../support/machines.ts';
import { finished, type TestRange } from '../support/ranges.ts';

const machines = useMachines();
const { call } = machines;

const TRAFFIC: Traffic[] = [
  { protocol: 'tcp', port: 7000 },
  { protocol: 'tcp', port: 7001 },
  { protocol: 'udp', port: 7000 },
  { protocol: 'icmp', port: 0 },
];

const ECHO = `
import os, select, socket, sys
held = [socket.create_server(("", port), backlog=1024) for port in (7000, 7001)]
echoes = [socket.socket(type=socket.SOCK_DGRAM) for _ in sys.argv[1:]]
for echo, address in zip(echoes, sys.argv[1:]): echo.bind((address, 7000))
if os.fork(): sys.exit()
os.setsid(); os.closerange(0, 3)
while True:
    for echo in select.select(echoes, [], [])[0]: echo.sendto(*echo.recvfrom(9))
`;

/** Takes `address/protocol/port`s, and prints those that answer within two seconds. */
const PROBE = `
import os, socket, subprocess, sys, threading
def probe(target):
    address, protocol, port = target.split("/")
    try:
        if protocol == "icmp": subprocess.run(["ping", "-c1", "-W2", address], check=True, capture_output=True)
        else:
            link = socket.socket(type=socket.SOCK_STREAM if protocol == "tcp" else socket.SOCK_DGRAM)
            link.settimeout(2)
            link.connect((address, int(port)))
            if protocol == "udp": link.send(b"?"); link.recv(9)
        os.write(1, f"{target}\\n".encode())
    except (OSError, subprocess.CalledProcessError): pass
for target in sys.argv[1:]: threading.Thread(target=probe, args=[target]).start()
`;

const python = (program: string, args: string[]) => `python3 -c '${program}' ${args.join(' ')}`;

const guestsOf = ({ Systems }: Range) => Systems.filter(({ AdminBox }) => !AdminBox);

/** Every system asks every interface of the others, with every kind of traffic. */
async function compare(range: TestRange) {
  const now = await range.read();
  const systems = guestsOf(now);
  const verdicts = systems.map(async (from) => {
    const cases = systems
      .filter((to) => to !== from)
      .flatMap(({ NetworkInterfaces }) => NetworkInterfaces)
      .flatMap((to) =>
        TRAFFIC.map((traffic) => ({
          target: `${to.IpAddress}/${traffic.protocol}/${traffic.port}`,
          verdict: trafficVerdict(now.Subnets, from, to, traffic),
        })),
      );
    const expected = cases.filter(({ verdict }) => verdict.passes).map(({ target }) => target);

    // On a busy machine an answer can come late, so all are asked again. One answer where none is due still fails.
    const answered = new Set<string>();
    let tries = 0;
    do {
      const output = await range.output(
        from.InstanceId,
        python(
          PROBE,
          cases.map(({ target }) => target),
        ),
      );
      for (const target of output.split('\n').filter(Boolean)) answered.add(target);
    } while (++tries < 4 && !expected.every((target) => answered.has(target)));
    expect(answered, `what answers ${from.Name}`).toEqual(new Set(expected));
    return cases.map(({ verdict }) => verdict);
  });
  return (await Promise.all(verdicts)).flat();
}

test('real packets pass exactly where the verdict says that they do', async () => {
  const range = await machines.blankRange({
    Subnets: ['Front', 'Back', 'Far'].map((name, index) => ({ name, cidr: `10.10.${index}.0/24` })),
  });
  const { VpcId, front, back } = range;
  const subnetIds = (await range.read()).Subnets.filter(({ Admin }) => !Admin).map(({ Id }) => Id);
  const homes = { gateway: front, front, back, far: subnetIds[2] };
  const [gateway] = await Promise.all(
    Object.entries(homes).map(([Name, SubnetId]) => range.add({ Name, SubnetId })),
  );
  await finished(call, call(saveSystemNetwork, { VpcId, InstanceId: gateway!, SubnetId: back }));

  const addresses: string[] = [];
  for (const { InstanceId, NetworkInterfaces } of guestsOf(await range.read())) {
    const own = NetworkInterfaces.map(({ IpAddress }) => IpAddress);
    await range.output(InstanceId, python(ECHO, own));
    addresses.push(...own);
  }

  // Under the default rules everything answers, so silence later on is the firewall's doing.
  const verdicts = await compare(range);
  expect(verdicts.every(({ passes }) => passes)).toBe(true);

  const rules = arbitraryRules(addresses, [6999, 7000, 7001, 7002]);
  const lists = fc.record({
    Inbound: rules,
    Outbound: fc.oneof(rules, fc.constant([allowAll('10.10.0.0/16', '')])),
  });
  for (const round of fc.sample(fc.tuple(lists, lists, lists), { numRuns: 3, unbiased: true })) {
    for (const [index, Subnet] of round.entries())
      await finished(call, call(saveSubnet, { VpcId, SubnetId: subnetIds[index], Subnet }));
    verdicts.push(...(await compare(range)));
  }
  expect(new Set(verdicts.map(kindOf))).toEqual(EVERY_KIND);
});
