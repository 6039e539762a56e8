import { describe, expect, test } from 'vitest';
import { anEvent, HOUR_MS, TWO_FLAGS } from '../../../../test/support/events.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import * as api from '../../../contract/exercises/events/endpoints.ts';
import { getJoinLink, setJoinLink } from '../../../contract/exercises/events/joining.ts';
import { MAX_PICTURE_BYTES } from '../../../contract/pictures.ts';
import { listDocuments } from '../../../contract/ranges/documents/endpoints.ts';
import { listRanges } from '../../../contract/ranges/lifecycle/endpoints.ts';
import { newId } from '../../platform/ids.ts';

const server = useTestServer();

const NEXT_YEAR = { start: '2099-03-01T09:00:00+01:00', end: '2099-03-02T09:00:00+01:00' };

const namesIn = ({ Events }: { Events: { Name: string }[] }) => Events.map(({ Name }) => Name);

async function addDebrief(ownerId: string) {
  const file = await server.services.files.save([Buffer.from('# How it was done')], 100);
  await server.services.db
    .insertInto('documents')
    .values({
      id: newId('doc'),
      ownerId,
      kind: 'readme',
      access: 'admin',
      name: 'Debrief',
      fileName: 'a.md',
      fileId: file.id,
    })
    .execute();
}

test('an event has its defaults, takes changes, and keeps its end after its start', async () => {
  const { call } = await server.addUser({ isManager: true });
  const { EventId: eventId } = await call(api.createEvent, { name: ' Finals ', ...NEXT_YEAR });
  expect(await call(api.getEvent, { eventId })).toMatchObject({
    Name: 'Finals',
    StartTime: Date.parse('2099-03-01T08:00:00Z'),
    LabCleanupDelay: 14,
    PrivateScoring: false,
    Flags: [],
    abilities: { canCreateDynamicFlags: true },
  });

  await call(api.updateEvent, { eventId, labCleanupDelay: null, course: true, privateScoring: false });
  expect(await call(api.getEvent, { eventId })).toMatchObject({
    Name: 'Finals',
    LabCleanupDelay: -1,
    PrivateScoring: true,
  });
  await expect(call(api.updateEvent, { eventId, start: NEXT_YEAR.end })).rejects.toMatchObject({
    fields: { end: 'The end must be after the start' },
  });
  await expect(call(api.updateEvent, { eventId, templateId: 'none' })).rejects.toMatchObject({
    code: 'template_not_found',
  });
});

test("the manager's list ends with the oldest and hides those over 60 days; a participant's starts with what runs", async () => {
  const manager = await server.addUser({ isManager: true });
  const player = await server.addUser({ organisationId: manager.organisationId });
  const schedules = { ancient: [-1500, -1441], recent: [-1500, -1439], soon: [1, 9], now: [-1, 2] } as const;
  for (const [name, hours] of Object.entries(schedules)) {
    const event = await anEvent(server, { manager, hours: [...hours] });
    await event.update({ name });
    if (name !== 'ancient') await event.addPlayer(undefined, player);
  }

  expect(namesIn(await manager.call(api.listEvents, {}))).toEqual(['soon', 'now', 'recent']);
  expect(namesIn(await manager.call(api.listEvents, { old: true, search: 'ENT' }))).toEqual([
    'recent',
    'ancient',
  ]);
  expect(namesIn(await player.call(api.listOwnEvents, {}))).toEqual(['now', 'soon', 'recent']);
  expect((await player.call(listRanges, {})).events).toHaveLength(3);
});

test('a clone has the flags, documents, picture and settings, but no teams, and outlives the original', async () => {
  const original = await anEvent(server);
  const { call } = original.manager;
  await original.addTeam('Red');
  await original.update({ privateScoring: true, guessLimit: 7 });
  await call(setJoinLink, { eventId: original.eventId, enabled: true, teamSizeLimit: 3 });
  await call(api.updateEventImage, { eventId: original.eventId, ext: 'png', data: btoa('a picture') });
  await addDebrief(original.eventId);

  const input = { name: 'Again', ...NEXT_YEAR, cloneEventId: original.eventId };
  const stranger = await server.addUser({ isManager: true });
  await expect(stranger.call(api.createEvent, input)).rejects.toThrow('could not find event');
  const { EventId: eventId } = await call(api.createEvent, input);
  await call(api.deleteEvent, { eventId: original.eventId });

  expect(await call(api.getEvent, { eventId })).toMatchObject({
    PrivateScoring: true,
    GuessLimit: 7,
    Flags: TWO_FLAGS,
    Image: expect.any(String),
  });
  expect(await call(getJoinLink, { eventId })).toMatchObject({ TeamSizeLimit: 3 });
  expect((await call(listDocuments, { eventId })).Markdown.Admin).toBeDefined();
  expect((await server.services.contests.get(eventId))!.teams.size).toBe(0);
  await expect(original.scores()).rejects.toMatchObject({ code: 'event_not_found' });
});

test('participants get the brief at the start and the debrief at the end, after which the event stays', async () => {
  const event = await anEvent(server, { hours: [1, 2] });
  const { eventId } = event;
  const { call } = await event.addTeam('Red');
  await addDebrief(eventId);

  await expect(call(listDocuments, { eventId })).rejects.toThrow('Event has not started.');
  server.advanceClock(HOUR_MS);
  expect((await call(listDocuments, { eventId })).Markdown.Admin).toBeUndefined();
  server.advanceClock(HOUR_MS);
  expect(await call(listDocuments, { eventId })).toMatchObject({
    Markdown: { Admin: {} },
    abilities: { canEdit: false, canViewAdminFiles: false },
  });
  await expect(event.manager.call(api.deleteEvent, { eventId })).rejects.toThrow(
    'Can not delete an event that has ended',
  );
});

test('a picture is checked, and is served so that no script in it can run', async () => {
  const { eventId, manager } = await anEvent(server);
  const upload = (ext: string, bytes: number) =>
    manager.call(api.updateEventImage, { eventId, ext, data: Buffer.alloc(bytes).toString('base64') });

  await expect(upload('html', 10)).rejects.toThrow('Unsupported file type');
  await expect(upload('', 10)).rejects.toThrow('Unsupported file type');
  await expect(upload('png', 0)).rejects.toThrow('Choose a file');
  await expect(upload('png', MAX_PICTURE_BYTES)).rejects.toThrow('Image must be under 2MB');
  await upload('SVG', MAX_PICTURE_BYTES - 1);

  const { Image } = await manager.call(api.getEvent, { eventId });
  const response = await fetch(server.url + Image, { headers: { authorization: `Bearer ${manager.token}` } });
  expect((await response.arrayBuffer()).byteLength).toBe(MAX_PICTURE_BYTES - 1);
  expect(response.headers.get('content-type')).toBe('image/svg+xml');
  expect(response.headers.get('content-security-policy')).toMatch(/^sandbox;/);
});

describe('flags', () => {
  const config = { System: '10.10.0.10', ScriptType: 'powershell', Script: 'echo {{FLAG}}' };

  test('are tidied, keep their ids through a reorder, and are stored encrypted', async () => {
    const { eventId, manager, Flags } = await anEvent(server, { template: true });
    const added = [
      { Name: 'Loose', Value: '12.9', CorrectAnswers: [' one ', '', 'one'], Tags: ['t9999.001'] },
      { Name: 'Planted', Dynamic: true, DynamicConfig: config },
    ];
    const saved = await manager.call(api.updateEventFlags, {
      eventId,
      flags: [...Flags.toReversed(), ...added],
    });
    expect(saved.Flags).toMatchObject([
      ...Flags.toReversed(),
      { Value: 12, CorrectAnswers: ['one'], Tags: ['T9999.001'] },
      { Value: 10, DynamicConfig: { ScriptType: 'PowerShell' } },
    ]);
    const rows = await server.services.db
      .selectFrom('flags')
      .selectAll()
      .where('listId', '=', eventId)
      .execute();
    expect(JSON.stringify(rows)).not.toMatch(/flag\{|echo /);
  });

  test('of another event cannot be taken over by naming their ids', async () => {
    const [mine, theirs] = [await anEvent(server), await anEvent(server)];
    const flags = [{ ...theirs.Flags[0]!, Name: 'Mine now' }];
    const saved = await mine.manager.call(api.updateEventFlags, { eventId: mine.eventId, flags });
    expect(saved.Flags[0]!.FlagId).not.toBe(theirs.Flags[0]!.FlagId);
    expect((await theirs.scores()).Flags[0]!.Name).toBe('Foothold');
  });

  test('are not saved over an edit that came between', async () => {
    const { eventId, manager, Flags } = await anEvent(server);
    const { FlagsVersion: version } = await manager.call(api.getEvent, { eventId });
    await manager.call(api.updateEventFlags, { eventId, flags: Flags.slice(1), version });
    await expect(manager.call(api.updateEventFlags, { eventId, flags: [], version })).rejects.toMatchObject({
      code: 'conflict',
    });
    expect((await manager.call(api.getEvent, { eventId })).Flags).toHaveLength(1);
  });

  test.each([
    [{ System: '' }, 'System', 'Please select a system'],
    [{ Script: ' \n' }, 'Script', 'Please enter a script'],
    [{ ScriptType: 'telnet' }, 'ScriptType', 'Please select a remoting type'],
    [{ ScriptType: undefined }, 'ScriptType', 'Please select a remoting type'],
    [{ Credentials: { Username: '', Password: 'x' } }, 'Credentials.Username', 'Please enter a username'],
  ])('that are dynamic refuse %o', async (fault, field, message) => {
    const flags = [{ Name: 'Planted', Dynamic: true, DynamicConfig: { ...config, ...fault } }];
    await expect(anEvent(server, { flags })).rejects.toMatchObject({
      message,
      fields: { [`flags.0.DynamicConfig.${field}`]: message },
    });
  });
});
