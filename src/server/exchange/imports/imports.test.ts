import { execFile } from 'node:child_process';
import { mkdir, rm, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { archiveOf } from '../../../../test/support/archives.ts';
import { documentsOf } from '../../../../test/support/documents.ts';
import { anEvent, HOUR_MS } from '../../../../test/support/events.ts';
import * as made from '../../../../test/support/other-tools.ts';
import { filesOf } from '../../../../test/support/range-files.ts';
import { scratchFolder } from '../../../../test/support/scratch.ts';
import { type TestUser, useTestServer } from '../../../../test/support/server.ts';
import { toRequest } from '../../../contract/endpoint.ts';
import * as api from '../../../contract/exchange/imports/endpoints.ts';
import { createEvent, getEvent, listEvents } from '../../../contract/exercises/events/endpoints.ts';
import { addParticipant, listTeams } from '../../../contract/exercises/events/teams.ts';
import { listSubmissions } from '../../../contract/exercises/scoring/control.ts';
import { getScores, submitFlag } from '../../../contract/exercises/scoring/endpoints.ts';
import { exportReport } from '../../../contract/exercises/scoring/report.ts';
import { launchRangeFile } from '../../../contract/library/range-files/endpoints.ts';
import { packagePath } from '../../../os/package-root.ts';

const server = useTestServer();

const as = ({ token }: TestUser) => ({ url: server.url, token });

async function rosterOf(manager: TestUser, eventId: string) {
  const { teams } = await manager.call(listTeams, { eventId });
  return Object.fromEntries(teams.map(({ Name, Members }) => [Name, Members.map(({ Email }) => Email)]));
}

test("a CTFd export gives CTFd's standings, and its flags can be solved in a clone", async () => {
  const manager = await server.addUser({ isManager: true });
  const send = (input = {}) =>
    made.sendFile(as(manager), api.importEvent, input, ['ctf.zip', made.ctfdExport()]);
  const preview = await send({ DryRun: true });
  expect(preview).toMatchObject({ Name: 'Harbour CTF', TeamCount: 3, PlayerCount: 3, SolveCount: 5 });
  for (const loss of ['pages', 'easy', 'Tide (3)', 'otters to otters (3)', 'p1@harbour.test'])
    expect(preview.Warnings.join('\n')).toContain(loss);
  expect((await manager.call(listEvents, { old: true })).Events).toEqual([]);

  const { EventId: eventId = '', invites } = await send({ Invite: true });
  expect(invites).toHaveLength(3);
  expect((await rosterOf(manager, eventId)).Otters).toEqual(['p1@harbour.test']);
  const { Scores } = await manager.call(getScores, { eventId });
  expect(Scores.slice(0, 2).map(({ Name, Points }) => [Name, Points])).toEqual([
    ['Otters', 389],
    ['=Gulls, "Inc"', 389],
  ]);
  const { Submissions } = await manager.call(listSubmissions, { eventId, result: 'incorrect' });
  expect(Submissions).toMatchObject([{ Text: 'ctf{nope}', Time: Date.parse('2024-05-04T10:00:00.123Z') }]);
  const { Flags = [] } = await manager.call(getEvent, { eventId });
  expect(await documentsOf(manager.call, { eventId }).read(Flags[0]!.Files[0]!.ID)).toBe('High at noon');

  const [start, end] = [-1, 1].map((hours) => new Date(Date.now() + hours * HOUR_MS).toISOString());
  const clone = await manager.call(createEvent, {
    name: 'Again',
    start: start!,
    end: end!,
    cloneEventId: eventId,
  });
  await manager.call(addParticipant, { eventId: clone.EventId, userId: manager.userId });
  const verdicts = [
    ['ctf{port}', 'locked'],
    ['CTF{TIDE}', 'incorrect'],
    ['ctf{tide}', 'new'],
    ['ctf{aXb}', 'incorrect'],
    ['CTF{A.B}', 'incorrect'],
    ['Buoy-3', 'new'],
    ['ctf{a.b}', 'duplicate'],
    ['CTF{ÉBB}', 'new'],
    ['ctf{port}', 'partial'],
    ['ctf{starboard}', 'new'],
  ] as const;
  for (const [flag, status] of verdicts)
    expect([flag, (await manager.call(submitFlag, { eventId: clone.EventId, flag })).FlagStatus]).toEqual([
      flag,
      status,
    ]);
});

test('challenges join an event all or not at all, and once', async () => {
  const { manager, eventId } = await anEvent(server);
  const send = (file: [string, string | Buffer]) =>
    made.sendFile(as(manager), api.importTasks, { eventId }, file);
  const flags = async () => (await manager.call(getEvent, { eventId })).Flags!;
  const lock: [string, string] = ['web/lock/challenge.yml', `${made.CHALLENGE_YML}requirements: [Root]\n`];

  await expect(send(['c.csv', `${made.CHALLENGES_CSV}Third,,lots,x\n`])).rejects.toThrow(
    'c.csv:4: value: "lots" is not a whole number',
  );
  await expect(send(['c.tgz', archiveOf('tar.gz', [lock])])).rejects.toThrow(
    'web/lock/challenge.yml:9: files[0]: web/lock/dist/key.txt is not there',
  );
  expect(await flags()).toHaveLength(2);

  const archive = archiveOf('tar.gz', [lock, ['web/lock/dist/key.txt', 'brass']]);
  expect((await send(['c.tgz', archive])).Warnings).toEqual([
    'The field "image" is not carried over: web/lock/challenge.yml',
  ]);
  expect((await send(['c.tgz', archive])).Tasks).toEqual([]);
  const [, root, added, ...others] = await flags();
  expect(others).toEqual([]);
  expect(added).toMatchObject({
    Description: 'By Harbour crew',
    CorrectAnswers: [String.raw`ctf\{lock\}`, String.raw`key-\d+`],
    FurtherHints: [{ Text: 'Harder', Cost: 10 }],
    Files: [{ FileName: 'key.txt', Size: 5 }],
    Prerequisites: [root!.FlagId],
  });
});

test('a roster is previewed, and refused whole for one person who cannot be had', async () => {
  const { manager, eventId } = await anEvent(server);
  const send = (text: string, DryRun = false) =>
    made.sendFile(as(manager), api.importRoster, { eventId, DryRun }, ['class.csv', text]);
  const foreigner = await server.addUser();

  expect(await send(made.ROSTER_CSV, true)).toMatchObject({
    People: [{ Action: 'invite' }, { Action: 'invite' }],
    NewTeams: ['Otters'],
  });
  await expect(send(`${made.ROSTER_CSV},${foreigner.email},Gulls`)).rejects.toThrow(
    'class.csv:4: Email: This address has an account in another organisation',
  );
  expect(await rosterOf(manager, eventId)).toEqual({});

  expect((await send(made.ROSTER_CSV)).invites).toHaveLength(2);
  expect(await rosterOf(manager, eventId)).toEqual({
    Otters: ['zoe@harbour.test'],
    'al@harbour.test': ['al@harbour.test'],
  });
  await expect(send('Email,Team\nzoe@harbour.test,Gulls', true)).rejects.toThrow(
    'class.csv:2: Email: zoe@harbour.test is already on the team Otters',
  );
});

test("a report's CSV files import again with their names as they were", async () => {
  const names = ['=1+1', "'=quoted", '-x, "y"', '@home', "'plain"];
  const flags = names.map((Name, index) => ({
    Name,
    Category: Name,
    Value: index,
    CorrectAnswers: [Name],
    Tags: ['T1046', 'T1059'],
  }));
  const from = await anEvent(server, { flags });
  const { manager, eventId } = await anEvent(server, { manager: from.manager, flags: [] });
  for (const name of names) await (await from.addTeam(name)).submit('wrong');
  async function exported(table: 'tasks' | 'standings' | 'submissions'): Promise<[string, Buffer]> {
    const { url } = toRequest(exportReport, { eventId: from.eventId, table });
    const response = await fetch(server.url + url, { headers: { authorization: `Bearer ${manager.token}` } });
    return [`${table}.csv`, Buffer.from(await response.arrayBuffer())];
  }

  await made.sendFile(as(manager), api.importTasks, { eventId }, await exported('tasks'));
  expect((await manager.call(getEvent, { eventId })).Flags).toMatchObject(
    flags.map(({ CorrectAnswers: _unsaid, ...flag }) => ({ ...flag, Hint: '' })),
  );
  await made.sendFile(as(manager), api.importRoster, { eventId }, await exported('standings'));
  expect(Object.keys(await rosterOf(manager, eventId)).toSorted()).toEqual(names.toSorted());
  await made.sendFile(as(manager), api.importRoster, { eventId }, await exported('submissions'));
  expect(await rosterOf(manager, eventId)).toEqual(await rosterOf(manager, from.eventId));
});

test('a Ludus config becomes a range file that launches', async () => {
  const { call } = await server.addUser({ isManager: true });
  const convert = (Images = {}) =>
    call(api.convertLudus, { Path: 'lab.yml', Base64: btoa(made.LUDUS_CONFIG), Images });
  const suggested = await convert();
  expect(suggested.Templates.map(({ Image }) => Image)).toEqual(['', 'debian', 'attacker']);
  for (const loss of ['dc01 (win2022', '"roles"', '"windows"', 'kali to 10.10.99.4'])
    expect(suggested.Warnings.join('\n')).toContain(loss);
  await expect(convert({ 'kali-x64-desktop-template': 'nope' })).rejects.toThrow('There is no image "nope"');

  const { File } = await convert({ 'win2022-server-x64-template': 'desktop' });
  expect(File).toContain('{ from: 10.10.99.0/24, protocol: tcp, ports: 80-81 }');
  const { Changes, VpcId } = await call(launchRangeFile, { Files: filesOf({ 'range.yaml': File }) });
  expect(VpcId).toMatch(/^vpc-/);
  expect(Changes.filter(({ Kind }) => Kind === 'system').map(({ Name }) => Name)).toEqual([
    'dc01',
    'web',
    'kali',
  ]);
});

test('the CLI sends a folder of ctfcli files, and nothing from outside it', async ({ onTestFinished }) => {
  const manager = await server.addUser({ isManager: true });
  const scratch = await scratchFolder('ctfcli');
  onTestFinished(() => rm(scratch, { recursive: true }));
  const [folder, key] = [join(scratch, 'Été'), join(scratch, 'Été/lock/dist/key.txt')];
  await mkdir(join(folder, 'lock/dist'), { recursive: true });
  await writeFile(join(folder, 'lock/challenge.yml'), made.CHALLENGE_YML);
  await writeFile(key, 'brass');
  const env = { ...process.env, TILTYARD_URL: server.url, TILTYARD_TOKEN: manager.token };
  const run = () =>
    promisify(execFile)(
      process.execPath,
      [packagePath('bin/tiltyard.js'), 'import', 'challenges', folder, '--json'],
      { env },
    );

  expect(JSON.parse((await run()).stdout)).toMatchObject({
    Name: 'Été',
    Tasks: [{ Name: 'Lock', FileCount: 1 }],
  });
  await rm(key);
  await writeFile(join(scratch, 'private.txt'), 'mine');
  await symlink(join(scratch, 'private.txt'), key);
  await expect(run()).rejects.toMatchObject({ stdout: expect.stringContaining('leads outside') });
});
