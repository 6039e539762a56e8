import { afterAll, beforeAll, expect, test } from 'vitest';
import {
  createEvent,
  deleteEvent,
  updateEvent,
  updateEventFlags,
} from '../../src/contract/exercises/events/endpoints.ts';
import { addParticipant, addTeam } from '../../src/contract/exercises/events/teams.ts';
import { submitFlag } from '../../src/contract/exercises/scoring/endpoints.ts';
import { getRehearsal, listPlantings, rehearse } from '../../src/contract/exercises/team-ranges/endpoints.ts';
import { revertToSnapshot } from '../../src/contract/ranges/snapshots/endpoints.ts';
import { HOUR_MS } from '../support/events.ts';
import { OPERATOR } from '../support/installation.ts';
import { useMachines } from '../support/machines.ts';
import { finished, openRange } from '../support/ranges.ts';
import { dynamicFlag, TARGET, teamRangesOf } from '../support/team-ranges.ts';
import { snapshotOf, templateOf } from '../support/templates.ts';

const machines = useMachines();
const { call } = machines;

const FLAGS = [
  dynamicFlag('Root', 'echo "{{FLAG}}" | tee -a /root/flag'),
  dynamicFlag('Key', 'echo "{{FLAG}}" >~/by-key', { Credentials: { Username: 'ada' } }),
  dynamicFlag('Password', 'echo "{{FLAG}}" >~/by-password', {
    Credentials: { Username: 'ada', Password: 'open sesame' },
  }),
];
const VALUE = /^flag\{[\da-f]{32}\}$/;

let eventId: string;
let teamId: string;
let ranges: ReturnType<typeof teamRangesOf>;
let saved: any[];

beforeAll(async () => {
  if (!machines.available) return;
  const source = await machines.blankRange();
  const target = await source.add({ Name: 'target', IpAddress: TARGET });
  await source.output(target, 'useradd -m ada && echo "ada:open sesame" | chpasswd');
  const [start, end] = [-1, 1].map((hours) => new Date(Date.now() + hours * HOUR_MS).toISOString());
  eventId = (await call(createEvent, { name: 'Planting', start: start!, end: end! })).EventId;
  await call(updateEvent, { eventId, templateId: await templateOf(call, source.VpcId) });
  saved = (await call(updateEventFlags, { eventId, flags: FLAGS })).Flags;
  teamId = (await call(addTeam, { eventId, name: 'Blue' })).TeamId;
  await call(addTeam, { eventId, name: 'Red' });
  await call(addParticipant, { eventId, teamId, email: OPERATOR.email });
  ranges = teamRangesOf(call, eventId);
});

afterAll(() => eventId && call(deleteEvent, { eventId }));

/** The target in Blue's range, or in Red's. */
async function targetOf(index = 0) {
  const range = await openRange(call, (await ranges.list()).Teams[index]!.VpcId!);
  const { InstanceId } = (await range.read()).Systems.find(({ Name }) => Name === 'target')!;
  const run = (command: string) => range.output(InstanceId, command);
  const flags = async () => (await run('cat /root/flag /home/ada/by-key /home/ada/by-password')).split('\n');
  return { VpcId: range.VpcId, InstanceId, run, flags };
}

const plantings = async () => (await call(listPlantings, { eventId, teamId })).Plantings;
const submit = async (flag: string) => (await call(submitFlag, { eventId, flag })).FlagStatus;

test('a rehearsal is over when the flags are in, and measures what the range takes', async () => {
  await finished(call, call(rehearse, { eventId }));
  const target = await targetOf();
  expect(await target.flags()).toEqual(FLAGS.map(() => expect.stringMatching(VALUE)));
  expect(await target.run('stat -c %U /home/ada/by-*')).toBe('ada\nada');
  expect((await plantings())[0]).toMatchObject({ Status: 'planted', Output: '{{FLAG}}\n' });

  if (!machines.has('sight into guests')) return;
  const demands = async () => (await call(getRehearsal, { eventId })).Rehearsal!.Report!.Demands;
  const before = await demands();
  await target.run('for to in /run /root; do head -c 20M /dev/urandom >$to/ballast; done; sync');
  const after = await demands();
  expect(after.map(({ Resource }) => Resource)).toEqual(['Memory', 'Disk']);
  for (const index of [0, 1]) expect(after[index]!.PerTeam - before[index]!.PerTeam).toBeGreaterThan(15e6);
});

test("every team and flag has its own value, and another team's does not score", async () => {
  await ranges.act('launch');
  await ranges.reach('Ready', 'Ready');
  const [blues, reds] = [await (await targetOf(0)).flags(), await (await targetOf(1)).flags()];
  expect(new Set([...blues, ...reds]).size).toBe(6);
  expect([await submit(reds[0]!), await submit(blues[0]!)]).toEqual(['incorrect', 'new']);
  await ranges.act('delete', (await ranges.list()).Teams[1]!.TeamId);
  await ranges.reach('Ready', 'Not launched');
});

test('the same values are planted again after a reset and a revert, and not after a stop', async () => {
  const { VpcId, InstanceId, run, flags } = await targetOf();
  const planted = await flags();
  await run('rm /root/flag /home/ada/by-*');
  const SnapId = await snapshotOf(call, VpcId, InstanceId);

  await ranges.act('reset');
  await ranges.reach('Ready', 'Not launched');
  expect(await flags()).toEqual(planted);
  await finished(call, call(revertToSnapshot, { VpcId, InstanceId, SnapId }));
  expect(await flags()).toEqual(planted);

  await ranges.act('stop');
  await ranges.reach('Stopped', 'Not launched');
  await ranges.act('launch', teamId);
  await ranges.reach('Ready', 'Not launched');
  expect(await flags()).toEqual(planted);
});

test('a wrong password and a failing script are told apart, and cost no other flag', async () => {
  const flags = [
    ...saved,
    dynamicFlag('Locked', 'true', { Credentials: { Username: 'ada', Password: 'wrong' } }),
    dynamicFlag('Broken', 'echo no such folder; exit 3'),
  ];
  await call(updateEventFlags, { eventId, flags });
  expect((await ranges.reach('Failed', 'Not launched'))[0]?.Flags).toEqual({
    Planted: 3,
    Failed: 2,
    Total: 5,
  });
  expect((await plantings()).slice(3)).toMatchObject([
    { Failure: 'The system refused the password for ada' },
    { Failure: 'The script ended with exit code 3', Output: 'no such folder\n' },
  ]);
});

test('a flag still scores once its range is gone', async () => {
  const [, byKey] = await (await targetOf()).flags();
  await ranges.act('delete');
  await ranges.reach('Not launched', 'Not launched');
  expect(await submit(byKey!)).toBe('new');
});
