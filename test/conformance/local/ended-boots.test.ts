import { expect, test } from 'vitest';
import { setPower } from '../../../src/contract/ranges/lifecycle/endpoints.ts';
import { useMachines } from '../../support/machines.ts';
import { finished } from '../../support/ranges.ts';

const machines = useMachines();

const DEAF = `
import socket, time
server = socket.create_server(("", 7000))
time.sleep(100)`;

/** What it could not send keeps its socket, and so its whole network stack, alive in the kernel after it has ended. */
const TALKER = `
import socket, time
while (peer := socket.socket()).connect_ex(("10.10.0.20", 7000)): time.sleep(0.1)
peer.settimeout(0.2)
try: peer.sendall(bytes(50_000_000))
except TimeoutError: pass`;

test('a system that ends with a connection open no longer answers at its address', async () => {
  const range = await machines.blankRange();
  const [deaf, talker] = await Promise.all([
    range.add({ Name: 'deaf', IpAddress: '10.10.0.20' }),
    range.add({ Name: 'talker', IpAddress: '10.10.0.21' }),
  ]);
  const answers = async () =>
    (await range.exec(deaf, '/.tiltyard/tools/busybox ping -c 1 -W 1 10.10.0.21')).ExitCode === 0;
  await range.output(deaf, `setsid python3 -c '${DEAF}' >/dev/null 2>&1 &`);
  await range.output(talker, `python3 -c '${TALKER}'`);
  expect(await answers()).toBe(true);

  const { call } = machines;
  await finished(call, call(setPower, { VpcId: range.VpcId, Power: 'off', InstanceIds: [talker] }));
  expect(await answers()).toBe(false);
});
