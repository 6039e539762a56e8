import { expect, onTestFinished, test } from 'vitest';
import { tryCheck } from '../../../src/contract/exercises/checks/endpoints.ts';
import {
  createEvent,
  deleteEvent,
  updateEvent,
  updateEventFlags,
} from '../../../src/contract/exercises/events/endpoints.ts';
import { addTeam } from '../../../src/contract/exercises/events/teams.ts';
import { fireInject, updateEventInjects } from '../../../src/contract/exercises/injects/endpoints.ts';
import { launchTeamRange } from '../../../src/contract/exercises/team-ranges/endpoints.ts';
import { revertToSnapshot } from '../../../src/contract/ranges/snapshots/endpoints.ts';
import { ORIGINAL } from '../../../src/contract/ranges/snapshots/entities.ts';
import { HOUR_MS } from '../../support/events.ts';
import { useMachines } from '../../support/machines.ts';
import { finished, openRange } from '../../support/ranges.ts';
import { TARGET } from '../../support/team-ranges.ts';
import { templateOf } from '../../support/templates.ts';
import { until } from '../../support/waiting.ts';

const machines = useMachines();
const { call } = machines;

const SERVICE = `
import os, socket, time
server = socket.create_server(("", 7000))
if os.fork() == 0: time.sleep(100)`;

test('a team gains nothing by shutting out the Admin Box, by a reset or by switching off', async () => {
  const source = await machines.blankRange();
  await source.add({ Name: 'target', IpAddress: TARGET });
  const [start, end] = [-1, 1].map((hours) => new Date(Date.now() + hours * HOUR_MS).toISOString());
  const { EventId: eventId } = await call(createEvent, { name: 'Closed', start: start!, end: end! });
  onTestFinished(async () => {
    await call(deleteEvent, { eventId });
  });
  await call(updateEvent, { eventId, templateId: await templateOf(call, source.VpcId) });
  const Check = { Type: 'closed' as const, System: TARGET, Port: 7000 };
  const { Flags } = await call(updateEventFlags, {
    eventId,
    flags: [{ Name: 'Shut', Kind: 'check', Check }],
  });
  const { TeamId: teamId } = await call(addTeam, { eventId, name: 'Blue' });
  const range = await openRange(call, (await finished(call, call(launchTeamRange, { teamId }))).VpcId);
  const { Systems } = await range.read();
  const run = (command: string) =>
    range.output(Systems.find(({ AdminBox }) => !AdminBox)!.InstanceId, command);
  async function trial() {
    const { Outcome, Reason } = await call(tryCheck, { eventId, teamId, flagId: Flags[0]!.FlagId });
    return `${Outcome}: ${Reason}`;
  }

  expect(await trial()).toBe(`passed: Port 7000 of ${TARGET} is closed`);
  await run(`setsid python3 -c '${SERVICE}' >/dev/null 2>&1`);
  for (const address of [Systems.find(({ AdminBox }) => AdminBox)!.IpAddress, '10.10.0.1'])
    await run(`ip rule add to ${address} ipproto tcp sport 7000 blackhole`);
  expect(await trial()).toBe(`failed: Port 7000 of ${TARGET} is closed to the Admin Box, but open to others`);

  const Action = { Type: 'script' as const, System: TARGET, Script: 'echo implant >>/root/implants' };
  const { Injects } = await call(updateEventInjects, { eventId, injects: [{ Name: 'Implant', Action }] });
  await call(fireInject, { eventId, injectId: Injects[0]!.InjectId });
  const implanted = () =>
    until('the inject has run', () => run('cat /root/implants 2>/dev/null; true'), 30_000);
  await implanted();
  await run('echo mended >/root/implants');
  await finished(call, call(revertToSnapshot, { VpcId: range.VpcId, SnapId: ORIGINAL }));
  expect(await implanted()).toBe('implant');

  await run('(sleep 0.2; poweroff) >/dev/null 2>&1 &');
  await until('it is off', async () => (await range.read()).Systems.some(({ State }) => State === 'stopped'));
  expect(await trial()).toBe(`failed: ${TARGET} is stopped`);
});
