// Whose fault an outage is, and what a reset may not earn.
import { expect, test } from 'vitest';
import { aDefence, exitWith, sshStandIn } from '../../../../test/support/defence.ts';
import { finished } from '../../../../test/support/ranges.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { TARGET } from '../../../../test/support/team-ranges.ts';
import { until } from '../../../../test/support/waiting.ts';
import { runCheck, tryCheck } from '../../../contract/exercises/checks/endpoints.ts';
import {
  fireInject,
  getEventInjects,
  retryInject,
  updateEventInjects,
} from '../../../contract/exercises/injects/endpoints.ts';
import { resetOwnRange, updateTeamRangeSettings } from '../../../contract/exercises/team-ranges/endpoints.ts';
import { revertToSnapshot, takeSnapshot } from '../../../contract/ranges/snapshots/endpoints.ts';
import { ORIGINAL } from '../../../contract/ranges/snapshots/entities.ts';

const server = useTestServer();

async function aTeamWith(check: object) {
  const flags: any[] = [{ Name: 'Task', Kind: 'check', Check: { System: TARGET, ...check } }];
  const event = await aDefence(server, { flags });
  const { eventId, manager } = event;
  await manager.call(updateTeamRangeSettings, { eventId, selfReset: true });
  const blue = await event.addTeam('Blue');
  const ids = { eventId, teamId: blue.teamId, flagId: event.Flags[0]!.FlagId };
  async function trial() {
    const { Outcome, Reason } = await manager.call(tryCheck, ids);
    return `${Outcome}: ${Reason}`;
  }
  return { event, blue, ids, trial, range: await event.launch(blue.teamId) };
}

test('an outage fails if the team caused it, and is void if a manager or the host did', async () => {
  const { event, blue, ids, trial, range } = await aTeamWith({ Type: 'open', Port: 80 });
  const becomes = (verdict: string) => expect.poll(trial, { interval: 500, timeout: 20_000 }).toBe(verdict);
  function fall(how: object) {
    Object.assign(server.provider.system(range.VpcId, range.idOf('target'))!, { running: false, ...how });
    server.services.reconciler.nudge(range.VpcId);
  }
  async function whileBooting(cause: () => unknown, outcome: string) {
    const { release } = server.provider.hold(({ verb }) => verb === 'startSystem');
    await cause();
    await becomes(`${outcome}: ${TARGET} is not ready`).finally(release);
    await event.reach('Ready');
    await becomes(`failed: Port 80 of ${TARGET} is closed`);
  }

  await whileBooting(() => blue.call(resetOwnRange, { eventId: ids.eventId }), 'failed');
  await whileBooting(() => event.act('reset', blue.teamId), 'void');
  // A reboot from inside, and then one of the host, which forgets every boot.
  await whileBooting(() => fall({}), 'failed');
  await whileBooting(() => fall({ bootVersion: undefined }), 'void');

  fall({ running: true, paused: true });
  await becomes(`failed: ${TARGET} is not ready`);
  fall({ running: true, paused: false });
  await becomes(`failed: Port 80 of ${TARGET} is closed`);

  await range.power('target', 'off');
  expect(await trial()).toBe(`void: ${TARGET} is stopped`);
  await range.power('target', 'on');
  fall({ poweredOff: true });
  await becomes(`failed: ${TARGET} is stopped`);
});

test('on a host that cannot pose as a neighbour, a closed port must be closed to the other systems too', async () => {
  const { trial, range } = await aTeamWith({ Type: 'closed', Port: 23 });
  let reaches = true;
  const kali = server.provider.system(range.VpcId, range.idOf('kali'))!.spec;
  const shell = sshStandIn(kali.hostKey, (script, channel) =>
    exitWith(channel, reaches && script.includes(`/dev/tcp/${TARGET}/23`) ? 0 : 1),
  );
  await range.serve(22, shell, kali.interfaces[0]!.address);
  expect(await trial()).toBe(`failed: Port 23 of ${TARGET} is closed to the Admin Box, but open to others`);
  reaches = false;
  expect(await trial()).toBe(`passed: Port 23 of ${TARGET} is closed`);
});

test('an inject runs again after a reset or a new launch, and meanwhile its task cannot be solved', async () => {
  const { event, blue, ids, range } = await aTeamWith({ Type: 'script', Script: 'is-clean' });
  const { eventId, manager } = event;
  let [runs, infected, breaks] = [0, false, false];
  const serve = (launched: typeof range) =>
    launched.serve(
      22,
      sshStandIn(launched.hostKey, (script, channel) => {
        if (script.includes('infect') && breaks) return exitWith(channel, 1);
        if (script.includes('infect')) [runs, infected] = [runs + 1, true];
        exitWith(channel, script.includes('is-clean') && infected ? 1 : 0);
      }),
    );
  await serve(range);
  const injects = [
    { Name: 'Implant', Action: { Type: 'script' as const, System: TARGET, Script: 'infect' } },
  ];
  const { Injects } = await manager.call(updateEventInjects, { eventId, injects });
  await manager.call(fireInject, { eventId, injectId: Injects[0]!.InjectId });
  const hasRun = (times: number) =>
    until(
      `it has run ${times} times`,
      async () =>
        runs === times && (await manager.call(getEventInjects, { eventId })).Injects[0]!.Teams!.done,
      30_000,
    );
  const checkNow = () => blue.call(runCheck, ids);
  await hasRun(1);

  // Neither another system's reset, nor a snapshot that holds the implant, wipes it.
  const revert = (SnapId: string, InstanceId?: string) =>
    finished(manager.call, manager.call(revertToSnapshot, { VpcId: range.VpcId, SnapId, InstanceId }));
  await revert(ORIGINAL, range.idOf('kali'));
  const saving = manager.call(takeSnapshot, { VpcId: range.VpcId, CustomerName: 'Infected' });
  await revert((await finished(manager.call, saving)).SnapId);
  expect(await checkNow()).toMatchObject({ Outcome: 'failed' });
  expect(runs).toBe(1);

  [infected, breaks] = [false, true];
  await revert(ORIGINAL);
  expect(await checkNow()).toMatchObject({ Solved: false });
  await until(
    'it fails',
    async () => (await manager.call(getEventInjects, { eventId })).Injects[0]!.Teams!.failed,
  );
  expect(await checkNow()).toMatchObject({ Solved: false });
  breaks = false;
  await manager.call(retryInject, { eventId, injectId: Injects[0]!.InjectId });
  await hasRun(2);

  await event.act('delete', blue.teamId);
  await event.reach('Not launched');
  const { release } = server.provider.hold(({ verb }) => verb === 'dial');
  await serve(await event.launch(blue.teamId));
  release();
  await hasRun(3);
  infected = false;
  expect(await checkNow()).toMatchObject({ Outcome: 'passed', Solved: true });
});
