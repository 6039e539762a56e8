import { expect, onTestFinished, test } from 'vitest';
import {
  createEvent,
  deleteEvent,
  updateEvent,
  updateEventFlags,
} from '../../src/contract/exercises/events/endpoints.ts';
import { addParticipant, addTeam } from '../../src/contract/exercises/events/teams.ts';
import { submitFlag } from '../../src/contract/exercises/scoring/endpoints.ts';
import { listPlantings } from '../../src/contract/exercises/team-ranges/endpoints.ts';
import { HOUR_MS } from '../support/events.ts';
import { OPERATOR } from '../support/installation.ts';
import { useMachines } from '../support/machines.ts';
import { installPowerShell, powerShellMissing } from '../support/powershell.ts';
import { openRange } from '../support/ranges.ts';
import { requires } from '../support/requirements.ts';
import { dynamicFlag, TARGET, teamRangesOf } from '../support/team-ranges.ts';
import { templateOf } from '../support/templates.ts';

const machines = useMachines();
const { call } = machines;
requires(powerShellMissing());

test('a PowerShell flag fails where it is not installed, and is planted at the retry once it is', async () => {
  const source = await machines.blankRange();
  await source.add({ Name: 'target', IpAddress: TARGET });
  const [start, end] = [-1, 1].map((hours) => new Date(Date.now() + hours * HOUR_MS).toISOString());
  const { EventId: eventId } = await call(createEvent, { name: 'PowerShell', start: start!, end: end! });
  onTestFinished(async () => {
    await call(deleteEvent, { eventId });
  });
  await call(updateEvent, { eventId, templateId: await templateOf(call, source.VpcId) });
  const script = `"{{FLAG}}", $PSVersionTable.PSEdition | Set-Content /root/flag`;
  await call(updateEventFlags, {
    eventId,
    flags: [dynamicFlag('Root', script, { ScriptType: 'PowerShell' })],
  });
  const { TeamId: teamId } = await call(addTeam, { eventId, name: 'Blue' });
  await call(addParticipant, { eventId, teamId, email: OPERATOR.email });

  const ranges = teamRangesOf(call, eventId);
  await ranges.act('launch');
  const [team] = await ranges.reach('Failed');
  expect((await call(listPlantings, { eventId, teamId })).Plantings[0]?.Output).toMatch(/pwsh.*not found/);

  const range = await openRange(call, team!.VpcId!);
  await installPowerShell(machines, range.VpcId, TARGET);
  await ranges.act('plant');
  await ranges.reach('Ready');
  const { InstanceId } = (await range.read()).Systems.find(({ Name }) => Name === 'target')!;
  const [flag, edition] = (await range.output(InstanceId, 'cat /root/flag')).split('\n');
  expect([(await call(submitFlag, { eventId, flag: flag! })).FlagStatus, edition]).toEqual(['new', 'Core']);
}, 600_000);
