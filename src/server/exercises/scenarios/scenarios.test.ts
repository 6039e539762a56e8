import { describe, expect, test } from 'vitest';
import { documentsOf } from '../../../../test/support/documents.ts';
import { anEvent, HOUR_MS, TWO_FLAGS } from '../../../../test/support/events.ts';
import { blankRange, finished } from '../../../../test/support/ranges.ts';
import { type TestUser, useTestServer } from '../../../../test/support/server.ts';
import { rangeFrom, templateOf } from '../../../../test/support/templates.ts';
import { until } from '../../../../test/support/waiting.ts';
import { createEvent, getEvent } from '../../../contract/exercises/events/endpoints.ts';
import { addParticipant } from '../../../contract/exercises/events/teams.ts';
import * as api from '../../../contract/exercises/scenarios/endpoints.ts';
import { isPublishing, READ_ONLY } from '../../../contract/exercises/scenarios/entities.ts';
import { getOrganisation } from '../../../contract/installation/operator/endpoints.ts';
import {
  deleteTemplate,
  editTemplate,
  getTemplate,
  listTemplates,
  updateRange,
} from '../../../contract/library/templates/endpoints.ts';

const server = useTestServer();

const [ATTACKER, TARGET] = ['10.10.0.10', '10.10.0.20'];
const PICTURE = { ext: 'svg', data: btoa('<svg/>') };
const SETTINGS = {
  Description: 'A bank job',
  ScenarioType: 'defensive',
  Difficulty: 'advanced',
  ParticipantSystemId: ATTACKER,
  KeyTakeaways: 'Patch early',
  ContainsMalware: true,
  TaskCount: 2,
  Points: 40,
};

/** A scenario with something in every part. Its author is an operator. */
async function aScenario() {
  const author = await server.addUser({ isManager: true, isOperator: true });
  const { call } = author;
  const range = await blankRange(call);
  await range.add({ Name: 'kit', Attacker: true, IpAddress: ATTACKER });
  await range.add({ Name: 'vault', IpAddress: TARGET });
  const templateId = await templateOf(call, range.VpcId);

  const { ScenarioId: id } = await call(api.createScenario, { name: 'Heist', description: 'A bank job' });
  await call(api.updateScenario, {
    id,
    templateId,
    type: 'defensive',
    difficulty: 'advanced',
    participantSystemId: ATTACKER,
    keyTakeaways: 'Patch early',
    containsMalware: true,
  });
  await call(api.updateScenarioFlags, { id, flags: TWO_FLAGS });
  await call(api.updateScenarioImage, { id, ...PICTURE });
  const documents = documentsOf(call, { scenarioId: id });
  await documents.write('student', '# Get in');
  await documents.write('admin', '# How it went');
  await documents.upload('floor plan', { access: 'student' });

  const read = () => call(api.getScenario, { id });
  async function publish() {
    await call(api.publishScenario, { id });
    await until('it is published', async () => !isPublishing(await read()));
    return (await read()).PublicScenarioId!;
  }
  return { ...author, id, templateId, documents, read, publish };
}

async function textsOf({ call }: Pick<TestUser, 'call'>, scope: Parameters<typeof documentsOf>[1]) {
  const documents = documentsOf(call, scope);
  const { Markdown, Documents } = await documents.list();
  const all = [Markdown.Student, Markdown.Admin, ...Documents].filter((each) => each !== undefined);
  return Promise.all(all.map(({ ID }) => documents.read(ID)));
}

function fromNow(name: string) {
  const now = server.services.now().getTime();
  return { name, start: new Date(now).toISOString(), end: new Date(now + HOUR_MS).toISOString() };
}

describe('a scenario', () => {
  test('made from a base has all of it, and goes its own way', async () => {
    const base = await aScenario();
    const { ScenarioId: id } = await base.call(api.createScenario, {
      name: 'Sequel',
      description: 'A bank job',
      baseScenarioId: base.id,
    });
    await base.call(api.deleteScenario, { id: base.id });

    await expect(base.read()).rejects.toMatchObject({ message: 'could not find scenario' });
    expect(await base.call(api.getScenario, { id })).toMatchObject({
      ...SETTINGS,
      Name: 'Sequel',
      TemplateId: base.templateId,
      Image: expect.stringContaining(id),
      Flags: TWO_FLAGS,
    });
    expect(await textsOf(base, { scenarioId: id })).toEqual(['# Get in', '# How it went', 'floor plan']);
  });

  test("has an Attacker system of its own template for participants, and nobody else's template", async () => {
    const { call, id, read, templateId } = await aScenario();
    await expect(call(api.updateScenario, { id, participantSystemId: TARGET })).rejects.toMatchObject({
      fields: { participantSystemId: "Choose one of the template's Attacker systems" },
    });
    await call(api.updateScenario, { id, name: 'Renamed' });
    expect(await read()).toMatchObject({ ...SETTINGS, TemplateId: templateId });
    await call(api.updateScenario, { id, templateId: '' });
    expect((await read()).ParticipantSystemId).toBeUndefined();

    const stranger = await server.addUser({ isManager: true });
    const own = await stranger.call(api.createScenario, { name: 'Mine' });
    await expect(stranger.call(api.updateScenario, { id: own.ScenarioId, templateId })).rejects.toMatchObject(
      {
        code: 'template_not_found',
      },
    );
    for (const copying of [
      () => stranger.call(api.createScenario, { name: 'Theirs', baseScenarioId: id }),
      () => stranger.call(createEvent, { ...fromNow('Theirs'), scenarioId: id }),
    ])
      await expect(copying()).rejects.toMatchObject({ code: 'scenario_not_found' });
  });

  test('keeps the titles of suggested labs that are saved again by id alone', async () => {
    const { call } = await server.addUser({ isManager: true });
    const { ScenarioId: id } = await call(api.createScenario, { name: 'Heist' });
    await call(api.updateSuggestedLabs, { id, labIds: ['a', 'b'], titles: { a: 'Nmap', b: 'SQL' } });
    await call(api.updateSuggestedLabs, { id, labIds: ['c', 'a', 'a'] });
    expect(await call(api.getScenario, { id })).toMatchObject({
      SuggestedLabIds: ['c', 'a'],
      SuggestedLabs: [{ title: 'c' }, { title: 'Nmap' }],
    });
  });
});

describe('publishing', () => {
  test('gives other organisations a copy that they can run but not change', async () => {
    const original = await aScenario();
    const id = await original.publish();
    expect(await original.read()).toMatchObject({
      Status: 'published',
      PublishingStatus: [{ Region: 'local', Status: 'done' }],
    });
    await original.call(api.updateScenario, { id: original.id, templateId: null });
    await original.call(deleteTemplate, { id: original.templateId });

    const reader = await server.addUser({ isManager: true });
    const copy = await reader.call(api.getScenario, { id });
    expect(copy).toMatchObject({
      ...SETTINGS,
      CustomerId: 'public',
      IsPublicScenario: true,
      Flags: TWO_FLAGS,
    });
    expect((await reader.call(api.listScenarios, {})).Scenarios.map(({ ScenarioId }) => ScenarioId)).toEqual([
      id,
    ]);
    expect(await textsOf(reader, { scenarioId: id })).toEqual(['# Get in', '# How it went', 'floor plan']);
    const range = await rangeFrom(reader.call, copy.TemplateId!);
    await finished(reader.call, reader.call(updateRange, { VpcId: range.VpcId }));
    expect(await range.systemIds()).toHaveLength(2);
    expect((await reader.call(listTemplates, {})).templates).toEqual([]);

    for (const { call } of [reader, original]) {
      for (const change of [
        () => call(api.updateScenario, { id, name: 'Mine' }),
        () => call(api.updateScenarioFlags, { id, flags: [] }),
        () => call(api.updateScenarioImage, { id, ...PICTURE }),
        () => call(api.updateSuggestedLabs, { id, labIds: [] }),
        () => call(api.publishScenario, { id, unpublish: true }),
        () => call(api.deleteScenario, { id }),
      ])
        await expect(change()).rejects.toMatchObject({ code: 'forbidden', message: READ_ONLY });
      for (const change of [
        () => documentsOf(call, { scenarioId: id }).write('student', 'Mine'),
        () => call(editTemplate, { id: copy.TemplateId!, name: 'Mine' }),
      ])
        await expect(change()).rejects.toMatchObject({ code: 'forbidden' });
    }
    await expect(original.call(getOrganisation, { OrganisationId: 'public' })).rejects.toMatchObject({
      code: 'not_found',
    });
  });

  test('again updates the copy, and a template stays for as long as an event needs it', async () => {
    const original = await aScenario();
    const id = await original.publish();
    const { call } = await server.addUser({ isManager: true });
    const first = await call(api.getScenario, { id });
    const { EventId: eventId } = await call(createEvent, { ...fromNow('Class'), scenarioId: id });

    await original.call(api.updateScenarioFlags, { id: original.id, flags: TWO_FLAGS.slice(1) });
    expect((await call(api.getScenario, { id })).TaskCount).toBe(2);
    expect(await original.publish()).toBe(id);
    const second = await call(api.getScenario, { id });
    expect(second.TaskCount).toBe(1);

    const colleague = await server.addUser({ isManager: true, organisationId: original.organisationId });
    await expect(colleague.call(api.deleteScenario, { id: original.id })).rejects.toMatchObject({
      code: 'forbidden',
    });
    await original.call(api.publishScenario, { id: original.id, unpublish: true });
    expect((await original.read()).Status).toBe('not published');
    await expect(call(api.getScenario, { id })).rejects.toMatchObject({ code: 'scenario_not_found' });
    await expect(call(getTemplate, { id: second.TemplateId! })).rejects.toMatchObject({
      code: 'template_not_found',
    });
    expect(await call(getEvent, { eventId })).toMatchObject({
      TemplateId: first.TemplateId,
      Flags: TWO_FLAGS,
    });
  });
});

describe('an event from a scenario', () => {
  test('copies it, remembers it, and keeps the debrief and takeaways until the end', async () => {
    const scenario = await aScenario();
    const { call, id: scenarioId, organisationId } = scenario;
    const { EventId: eventId } = await call(createEvent, { ...fromNow('Class'), scenarioId });
    expect((await call(getEvent, { eventId })).ScenarioId).toBe(scenarioId);
    await call(api.deleteScenario, { id: scenarioId });

    const clone = await call(createEvent, { ...fromNow('Next class'), cloneEventId: eventId });
    for (const id of [eventId, clone.EventId])
      expect(await call(getEvent, { eventId: id })).toMatchObject({
        ScenarioName: 'Heist',
        TemplateId: scenario.templateId,
        ParticipantSystemId: ATTACKER,
        KeyTakeaways: 'Patch early',
        Image: expect.any(String),
        Flags: TWO_FLAGS,
      });

    const player = await server.addUser({ organisationId });
    await call(addParticipant, { eventId, userId: player.userId });
    const seen = async () => [
      (await player.call(getEvent, { eventId })).KeyTakeaways,
      ...(await textsOf(player, { eventId })),
    ];
    expect(await seen()).toEqual([undefined, '# Get in', 'floor plan']);
    server.advanceClock(HOUR_MS + 1000);
    expect(await seen()).toEqual(['Patch early', '# Get in', '# How it went', 'floor plan']);
  });

  test('cannot also be a clone', async () => {
    const { manager, eventId } = await anEvent(server);
    const { ScenarioId: scenarioId } = await manager.call(api.createScenario, { name: 'Heist' });
    await expect(
      manager.call(createEvent, { ...fromNow('Both'), scenarioId, cloneEventId: eventId }),
    ).rejects.toMatchObject({ code: 'invalid_input' });
  });
});
