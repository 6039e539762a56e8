import { execFileSync } from 'node:child_process';
import { appendFile, cp, readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { scratchFolder } from '../../../../test/support/scratch.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { getEvent } from '../../../contract/exercises/events/endpoints.ts';
import { listTeams } from '../../../contract/exercises/events/teams.ts';
import { getScenarioInjects } from '../../../contract/exercises/injects/endpoints.ts';
import {
  getScenario,
  listScenarios,
  startDemoEvent,
} from '../../../contract/exercises/scenarios/endpoints.ts';
import { scenarioFile } from '../../../contract/exercises/scenarios/scenario-file.ts';
import { submitFlag } from '../../../contract/exercises/scoring/endpoints.ts';
import { packagePath } from '../../../os/package-root.ts';
import { setupScript } from '../../ranges/model/parts.ts';
import { installScenarios } from './install.ts';

const EXAMPLES = packagePath('examples/scenarios');

async function scratch() {
  const folder = await scratchFolder('scenarios');
  onTestFinished(() => rm(folder, { recursive: true }));
  return folder;
}

describe('the ready scenarios', () => {
  const server = useTestServer();

  test('follow their folders, while events keep the edition that they were made from', async () => {
    const root = await scratch();
    await cp(EXAMPLES, root, { recursive: true });
    const { call } = await server.addUser({ isManager: true });
    async function installed() {
      await installScenarios(server.services, root);
      const { Scenarios } = await call(listScenarios, {});
      return Promise.all(Scenarios.map(({ ScenarioId: id }) => call(getScenario, { id })));
    }

    const [first, second] = await installed();
    const ready = { IsPublicScenario: true, IsReadyScenario: true, TaskCount: 6, Points: 210 };
    expect(first).toMatchObject({ ...ready, Name: 'Low Tide', ScenarioType: 'offensive' });
    expect(second).toMatchObject({
      ...ready,
      Name: 'Night Shift',
      ScenarioType: 'defensive',
      TaskCount: 8,
      Points: 241,
    });
    expect(second!.Flags.slice(6)).toMatchObject([
      { Kind: 'check', Check: { System: '10.10.0.30', Interval: 0, Script: expect.stringMatching(/^#!/) } },
      { Kind: 'rounds', Check: { Type: 'http', Port: 8080, Interval: 120 } },
    ]);
    expect((await call(getScenarioInjects, { id: second!.ScenarioId })).Injects).toMatchObject([
      { Minute: 45, Action: { Type: 'script', System: '10.10.0.30' } },
    ]);
    for (const { Tags, DynamicConfig } of [...first!.Flags, ...second!.Flags.slice(0, 6)]) {
      expect(Tags).not.toEqual([]);
      expect(DynamicConfig?.Script).toContain('{{FLAG}}');
    }
    expect((await installed())[0]!.TemplateId).toBe(first!.TemplateId);

    const { EventId: eventId } = await call(startDemoEvent, { id: first!.ScenarioId });
    expect((await call(submitFlag, { eventId, flag: 'a guess' })).FlagStatus).toBe('incorrect');
    const { teams } = await call(listTeams, { eventId });
    expect(teams.map(({ Name, Members }) => [Name, Members.length])).toEqual([
      ['Demo team', 1],
      ['Rivals', 0],
    ]);

    await appendFile(join(root, 'low-tide/web/setup.sh'), 'echo changed\n');
    const task = `
  - name: Read the notes
    after: [${JSON.stringify(first!.Flags[0]!.Name)}]
    files: [ledger/setup.sh]
    answers: ['page \\d+']
    regex: true
    hint: { text: Turn over, cost: 2 }
    decay: { function: linear, rate: 1 }
`;
    await appendFile(join(root, 'low-tide/scenario.yaml'), task);
    await rm(join(root, 'night-shift'), { recursive: true });
    const [edition, ...others] = await installed();
    expect(others).toEqual([]);
    expect(edition!.Flags.at(-1)).toMatchObject({
      Prerequisites: [edition!.Flags[0]!.FlagId],
      Files: [{ FileName: 'setup.sh' }],
      Regex: true,
      HintCost: 2,
      Decay: { Function: 'linear', Rate: 1, Minimum: 0 },
    });
    expect(edition!.ScenarioId).toBe(first!.ScenarioId);
    expect(edition!.TemplateId).not.toBe(first!.TemplateId);
    expect(await call(getEvent, { eventId })).toMatchObject({
      Name: 'Demo: Low Tide',
      TeamName: 'Demo team',
      TemplateId: first!.TemplateId,
    });
  });
});

test.each<[string, (file: any) => unknown]>([
  ['brief', (file) => (file.brief = '../secret.md')],
  ['range.systems.1.files', (file) => (file.range.systems[1].files = '/etc')],
  ['range.systems.0.address', (file) => (file.range.systems[0].address = '10.10.9.9')],
  ['range.systems.1.address', (file) => (file.range.systems[1].address = '10.10.0.10')],
  ['range.systems.1.after', (file) => (file.range.systems[1].after = ['ledger'])],
  [
    'range.systems.3.hostname',
    (file) => file.range.systems.push({ ...file.range.systems[1], address: '10.10.0.21' }),
  ],
  ['range.subnets.1.reachableFrom', (file) => (file.range.subnets[1].reachableFrom = ['www'])],
  ['range.apps.0.url', (file) => (file.range.apps[0].url = 'http://www.saltmarsh.test/')],
  ['participantSystem', (file) => (file.participantSystem = 'web')],
  ['tasks.0.plant.system', (file) => (file.tasks[0].plant.system = 'www')],
  ['tasks.0', (file) => (file.tasks[0].check = { type: 'open', system: 'web', port: 80 })],
  ['injects.0.action', (file) => (file.injects = [{ name: 'Idle', action: { system: 'web' } }])],
  [
    'injects.0.action.system',
    (file) => (file.injects = [{ name: 'Lost', action: { system: 'www', run: 'id' } }]),
  ],
  ['tasks.0', (file) => (file.tasks[0].answers = ['both'])],
  ['tasks.1', (file) => (file.tasks[1].pionts = 5)],
])('a mistake in scenario.yaml is reported at %s', async (where, spoil) => {
  const file = parse(await readFile(join(EXAMPLES, 'low-tide/scenario.yaml'), 'utf8'));
  spoil(file);
  expect(scenarioFile.safeParse(file).error?.issues.map(({ path }) => path.join('.'))).toEqual([where]);
});

test("a launch script writes files as they are, and ends as the system's own script does", async () => {
  const path = join(await scratch(), "it's/new.sh");
  const text = '#!/bin/sh\necho "$HOME" `id` \\\nEOF\n';
  const run = (script: string) =>
    execFileSync('sh', ['-c', setupScript([{ path, text }], script)]).toString();
  expect(run('echo done')).toBe('done\n');
  expect(await readFile(path, 'utf8')).toBe(text);
  expect((await stat(path)).mode & 0o777).toBe(0o755);
  expect(() => run('exit 3')).toThrow(expect.objectContaining({ status: 3 }));
});
