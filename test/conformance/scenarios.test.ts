// Plays the ready scenarios in real team ranges. The solutions are the commands in each debrief, so those stay true.
import { describe, expect, onTestFinished, test } from 'vitest';
import { runCheck } from '../../src/contract/exercises/checks/endpoints.ts';
import { deleteEvent, getEvent } from '../../src/contract/exercises/events/endpoints.ts';
import { fireInject, getEventInjects } from '../../src/contract/exercises/injects/endpoints.ts';
import {
  getScenario,
  listScenarios,
  startDemoEvent,
} from '../../src/contract/exercises/scenarios/endpoints.ts';
import { submitFlag } from '../../src/contract/exercises/scoring/endpoints.ts';
import { launchTeamRange } from '../../src/contract/exercises/team-ranges/endpoints.ts';
import { execCommand } from '../../src/contract/ranges/systems/endpoints.ts';
import { documentsOf } from '../support/documents.ts';
import { useMachines } from '../support/machines.ts';
import { finished, openRange } from '../support/ranges.ts';
import { until } from '../support/waiting.ts';

const { call } = useMachines();

const LIMIT_MS = 600_000;

function solutionIn(debrief: string, task: string) {
  const section = debrief.split(/^## /m).find((text) => text.startsWith(`${task}\n`));
  const commands = /^```sh\n(.*?)^```/ms.exec(section ?? '')?.[1];
  if (!commands) throw new Error(`The debrief has no commands for "${task}"`);
  return commands;
}

/** A team's range with its flags planted, and a shell on the system that its participants get. */
async function enter(name: string) {
  const { ScenarioId: id } = (await call(listScenarios, {})).Scenarios.find(({ Name }) => Name === name)!;
  const { Flags: tasks, Markdown, ParticipantSystemId } = await call(getScenario, { id });
  const Flags = tasks.filter(({ Kind }) => Kind === 'answer');
  const debrief = await documentsOf(call, { scenarioId: id }).read(Markdown.Admin!.ID);

  const { EventId: eventId } = await call(startDemoEvent, { id });
  onTestFinished(async () => {
    await call(deleteEvent, { eventId });
  });
  const { TeamId: teamId, Flags: copies } = await call(getEvent, { eventId });
  const { VpcId } = await finished(call, call(launchTeamRange, { teamId }), LIMIT_MS);
  const { Systems } = await (await openRange(call, VpcId)).read();
  const [own, ...others] = Systems.filter(({ Attacker }) => Attacker);
  expect(others).toEqual([]);
  expect(own!.NetworkInterfaces[0]!.IpAddress).toBe(ParticipantSystemId);
  const run = (Command: string) =>
    call(execCommand, { VpcId, InstanceId: own!.InstanceId, Command, Timeout: 300 });

  async function solveAll() {
    expect(Flags.length).toBeGreaterThanOrEqual(5);
    for (const [index, { Name }] of Flags.entries()) {
      const { Stdout, Stderr } = await run(solutionIn(debrief, Name));
      const found = Stdout.match(/flag\{\w+\}/g) ?? [];
      expect(found, `${Name}\n${Stdout}\n${Stderr}`).toHaveLength(1);
      const reply = await call(submitFlag, { eventId, flag: found[0]! });
      expect(
        reply.Flags.filter(({ Kind }) => !Kind).map(({ Submitted }) => Submitted),
        Name,
      ).toEqual(Flags.map((_, each) => each <= index));
    }
  }

  const check = (task: string) =>
    call(runCheck, { eventId, flagId: copies!.find(({ Name }) => Name === task)!.FlagId });
  const mend = async (task: string) =>
    expect(await run(solutionIn(debrief, task))).toMatchObject({ ExitCode: 0 });
  async function fire() {
    const inject = async () => (await call(getEventInjects, { eventId })).Injects[0]!;
    await call(fireInject, { eventId, injectId: (await inject()).InjectId });
    await until('the inject has run', async () => (await inject()).Teams?.done);
  }
  return { run, solveAll, check, mend, fire };
}

describe('the debrief solves every task', { timeout: LIMIT_MS }, () => {
  test('of Low Tide, whose ledger cannot be reached directly', async () => {
    const { run, solveAll } = await enter('Low Tide');
    await solveAll();
    expect((await run('nc -z -w 1 10.10.1.10 22')).ExitCode).toBe(1);
  });

  test('of Night Shift, whose evidence leads to the addresses that the debrief names', async () => {
    const { run, solveAll, check, mend, fire } = await enter('Night Shift');
    await solveAll();
    const first = async (pairs: string) =>
      (await run(`${pairs} | sort -u | cut -d ' ' -f 1 | uniq -c | sort -rn | awk 'NR == 1 {print $2}'`))
        .Stdout;
    expect(await first(`awk '$9 == 404 {print $1, $7}' web-access.log`)).toBe('203.0.113.77\n');
    expect(
      await first(String.raw`jq -r 'select(.outcome == "failure") | "\(.source) \(.user)"' portal.jsonl`),
    ).toBe('198.51.100.201\n');
    // Searching for the shape of a flag must not be a way to solve it.
    expect(Number((await run('cat *.log | grep -c "flag{"')).Stdout)).toBeGreaterThan(5000);

    const [cleanUp, desk] = ['Shut the intruder out', 'Keep the order desk open'];
    expect(await check(cleanUp)).toMatchObject({
      Outcome: 'failed',
      Reason: 'The implant is still scheduled',
    });
    await mend(cleanUp);
    expect(await check(cleanUp)).toMatchObject({ Outcome: 'passed', Solved: true });
    expect(await check(desk)).toMatchObject({ Outcome: 'passed' });
    await fire();
    expect(await check(desk)).toMatchObject({
      Outcome: 'failed',
      Reason: 'Port 8080 of 10.10.0.30 is closed',
    });
    await mend(desk);
    await run('timeout 60 sh -c "until nc -z files 8080; do sleep 0.1; done"');
    expect(await check(desk)).toMatchObject({ Outcome: 'passed' });
  });
});
