// A system is given a thousandth of a processor, which to it is a very busy host and costs the real one nothing.
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, inject, test } from 'vitest';
import { createLayout } from '../../src/host/layout.ts';
import { folderOf, unified } from '../../src/host/linux/cgroups.ts';
import { labelOf } from '../../src/host/protocol.ts';
import { waitForSystem } from '../../src/host/starvation.ts';
import { bareRange, startDaemon, type TestDaemon } from '../support/daemon.ts';
import { asRoot } from '../support/installation.ts';
import { requires } from '../support/requirements.ts';

/** Longer than a handshake may take. */
const FAMINE_MS = 25_000;

let daemon: TestDaemon;

if (requires(inject('machines').missing)) {
  beforeAll(async () => void (daemon = await startDaemon()));
  afterAll(() => daemon.remove());
}

function allow({ group }: { group: string }, microsecondsPerSecond: number) {
  const command = unified
    ? 'echo "$2 1000000" >"$1/cpu.max"'
    : 'echo 1000000 >"$1/cpu.cfs_period_us" && echo "$2" >"$1/cpu.cfs_quota_us"';
  return asRoot('sh', '-c', command, 'sh', folderOf('cpu', group), String(microsecondsPerSecond));
}

test("SSH and the host's time limits wait for a starved system, and not for one that is stuck", async () => {
  const { rangeId, add } = await bareRange(daemon.provider);
  const placeOf = createLayout(labelOf(daemon.data), '').range(rangeId).system;
  const [starved, stuck] = await Promise.all([add(), add()]);
  await stuck.run('pkill -STOP -o sshd');
  await starved.run("setsid sh -c 'while :; do :; done' >/dev/null 2>&1 &");
  await allow(placeOf(starved.id), 1000);

  let over = false;
  const outcomes = Promise.allSettled([
    starved.run('echo here'),
    stuck.run('true'),
    ...[starved, stuck].map(({ id }) => waitForSystem(placeOf(id), () => over, 6000)),
  ]);
  await sleep(FAMINE_MS);
  over = true;
  await allow(placeOf(starved.id), 200_000);

  expect(await outcomes).toMatchObject([
    { value: 'here' },
    { reason: { message: expect.stringContaining('did not answer in time') } },
    { value: true },
    { value: false },
  ]);
});
