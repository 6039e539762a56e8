import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, inject, test } from 'vitest';
import { deleteRange, launchRange } from '../../../src/contract/ranges/lifecycle/endpoints.ts';
import { getOperation } from '../../../src/contract/ranges/operations/endpoints.ts';
import { labelOf, socketPathOf } from '../../../src/host/protocol.ts';
import { callDaemon } from '../../../src/providers/local/daemon-client.ts';
import { asRoot, type Installation, startInstallation } from '../../support/installation.ts';
import { kindsOf, leftoversOf, processesOf } from '../../support/leftovers.ts';
import { daemonPidOf, kill } from '../../support/processes.ts';
import { blankRange, ended, finished, openRange, type TestRange } from '../../support/ranges.ts';
import { requires } from '../../support/requirements.ts';
import { until } from '../../support/waiting.ts';

let installation: Installation;
let call: Installation['call'];
let bystander: { range: TestRange; system: string };

if (requires(inject('machines').missing)) {
  beforeAll(async () => {
    installation = await startInstallation();
    await installation.hostReady();
    call = installation.call;
    const range = await blankRange(call);
    bystander = { range, system: await range.add() };
    await range.output(bystander.system, 'echo first >/run/boot; echo kept >/root/note');
  });
  afterAll(() => installation.remove());
}

const launchIntro = () => call(launchRange, { type: 'intro', Variables: { domain_name: 'acme.lab' } });

const stageBegins = (id: string, name: string) =>
  until(`the stage "${name}" begins`, async () =>
    (await call(getOperation, { id })).Stages.some(({ Name }) => Name === name),
  );

async function crashServer() {
  await installation.kill('SIGKILL');
  await installation.start();
}

async function expectBystanderUntouched() {
  expect(await bystander.range.output(bystander.system, 'cat /run/boot')).toBe('first');
}

async function expectWorkingIntro(vpcId: string) {
  const range = await openRange(call, vpcId);
  const { State, Systems } = await range.read();
  expect([State, ...Systems.map((system) => system.State)]).toEqual([
    'Running',
    'running',
    'running',
    'running',
    'running',
  ]);
  expect(await range.output(Systems[2]!.InstanceId, 'curl -sS -m 10 files')).toContain('finance/');
}

async function expectNothingLeft(vpcId: string) {
  // The kernel frees a loop device a moment after its last mount has gone.
  await expect.poll(() => leftoversOf(vpcId)).toEqual([]);
  expect(await asRoot('ls', join(installation.data, 'host/ranges'))).not.toContain(vpcId);
}

test('the look for leftovers sees a running range', async () => {
  expect(kindsOf(await leftoversOf(bystander.range.VpcId))).toEqual([
    'process',
    'mount',
    'loop',
    'cgroup',
    'file',
  ]);
});

test("the server's folder is its own account's, and the daemon's is root's", async () => {
  expect(await asRoot('stat', '-c', '%U %a', join(installation.data, 'server/lock'))).toBe('tiltyard 600\n');
  expect(await asRoot('stat', '-c', '%U %a', join(installation.data, 'host'))).toBe('root 700\n');
});

describe('a killed server', () => {
  test.for(['Boot', 'Run the launch script'])(
    'finishes a launch that was at "%s", and then its delete',
    async (stage) => {
      const launch = await launchIntro();
      await stageBegins(launch.OperationId, stage);
      await crashServer();
      await finished(call, launch);
      await expectWorkingIntro(launch.VpcId);

      const deletion = await call(deleteRange, { vpcId: launch.VpcId });
      await crashServer();
      await finished(call, deletion);
      await expectNothingLeft(launch.VpcId);
      await expectBystanderUntouched();
    },
  );
});

test('a daemon killed in mid-launch is started again, and the launch finishes', async () => {
  const pid = await daemonPidOf(installation.data);
  const launch = await launchIntro();
  await stageBegins(launch.OperationId, 'Boot');
  await kill(pid);

  await finished(call, launch);
  await expectWorkingIntro(launch.VpcId);
  await finished(call, call(deleteRange, { vpcId: launch.VpcId }));
  await expectNothingLeft(launch.VpcId);
  await expectBystanderUntouched();
});

describe('a delete leaves nothing', () => {
  test.for(['Create the network', 'Prepare the disk', 'Boot'])(
    'when it comes twice, during "%s"',
    async (stage) => {
      const { VpcId: vpcId, OperationId } = await launchIntro();
      await stageBegins(OperationId, stage);
      const [first] = await Promise.allSettled([call(deleteRange, { vpcId }), call(deleteRange, { vpcId })]);

      await finished(call, (first as PromiseFulfilledResult<{ OperationId: string }>).value);
      expect((await ended(call, { OperationId })).Status).toBe('cancelled');
      await expectNothingLeft(vpcId);
    },
  );

  test('when a system has made control groups that are too deep to name, or whose names are not text', async () => {
    const range = await blankRange(call);
    const nest = `cd /sys/fs/cgroup; cd systemd 2>/dev/null; mkdir "$(printf '\\377')"
      for _ in $(seq 25); do name=$(printf '%0200d' 0); mkdir $name && cd $name || exit; done`;
    await range.output(await range.add(), nest);
    await finished(call, call(deleteRange, { vpcId: range.VpcId }));
    await expectNothingLeft(range.VpcId);
  });

  test('when a system is already gone', async () => {
    const range = await blankRange(call);
    const system = await range.add();
    await kill(...(await processesOf(range.VpcId, system)));
    await finished(call, call(deleteRange, { vpcId: range.VpcId }));
    await expectNothingLeft(range.VpcId);
  });
});

test('a killed dnsmasq and a killed init are started again', async () => {
  const range = await blankRange(call);
  const system = await range.add({ Name: 'phoenix' });
  await kill(...(await processesOf(range.VpcId, 'dnsmasq')), ...(await processesOf(range.VpcId, system)));
  await expect
    .poll(() => range.output(system, 'getent hosts admin-box').catch(String))
    .toContain('10.10.255.244');
});

test.skipIf(process.getuid?.() !== 0)(
  'the daemon refuses a path for an id, and what is not a call',
  async () => {
    const socketPath = socketPathOf(labelOf(installation.data));
    await expect(callDaemon(socketPath, 'removeRange', { rangeId: '..' })).rejects.toThrow(
      'refused the request',
    );
    await expect(callDaemon(socketPath, 'constructor' as any, {})).rejects.toThrow('refused the request');
    expect(await text(connect(socketPath).end('nonsense\n'))).toMatch(/^HTTP\/1.1 400/);
    await expectBystanderUntouched();
  },
);

test('`host clean` ends everything but the disks, which come back as after a reboot', async () => {
  await expect(installation.cli('host', 'clean', '--yes')).rejects.toThrow('Stop it first');
  await installation.kill('SIGTERM');
  await installation.cli('host', 'clean', '--yes');
  await expect.poll(() => leftoversOf(labelOf(installation.data), installation.data)).toEqual([]);

  await installation.start();
  const { range, system } = bystander;
  await expect
    .poll(() => range.output(system, 'cat /root/note; ls /run/boot 2>&1; true').catch(String))
    .toMatch(/^kept\n.*No such file/);
});
