// One round of three checks for every team, on real systems: a web page, a closed port and a script.
// The arguments are the number of teams and the seconds in a round.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { listTeamChecks, tryCheck } from '../src/contract/exercises/checks/endpoints.ts';
import { createEvent, updateEvent, updateEventFlags } from '../src/contract/exercises/events/endpoints.ts';
import { addTeam } from '../src/contract/exercises/events/teams.ts';
import { getScores } from '../src/contract/exercises/scoring/endpoints.ts';
import { deleteRange } from '../src/contract/ranges/lifecycle/endpoints.ts';
import { startInstallation } from '../test/support/installation.ts';
import { blankRange, finished } from '../test/support/ranges.ts';
import { TARGET, teamRangesOf } from '../test/support/team-ranges.ts';
import { templateOf } from '../test/support/templates.ts';
import { until } from '../test/support/waiting.ts';
import { median, printMachine, verdict } from './report.ts';

const [teams = 100, seconds = 60] = process.argv.slice(2).map(Number);
if (![teams, seconds].every((n) => Number.isInteger(n) && n > 0) || teams > 200)
  throw new Error('Give the number of teams, at most 200, and the seconds in a round');

const CHECKS = [
  { Type: 'http', Port: 80, Contains: 'Open' },
  { Type: 'closed', Port: 23 },
  { Type: 'script', Script: 'test ! -e /etc/cron.d/backdoor' },
] as const;
const TICKS_A_SECOND = 100;

const installation = await startInstallation();
const { call } = installation;
const at = (ms: number) => new Date(ms).toISOString();

/** An event that has yet to start, with every team's range running. */
async function prepareEvent() {
  const source = await blankRange(call);
  await source.output(
    await source.add({ IpAddress: TARGET }),
    String.raw`echo Open >/srv/index.html; printf '#!/bin/sh\nbusybox httpd -h /srv\n' >/etc/rc.local; chmod +x /etc/rc.local`,
  );
  const templateId = await templateOf(call, source.VpcId);
  await finished(call, call(deleteRange, { vpcId: source.VpcId }));

  const tomorrow = Date.now() + 86_400_000;
  const { EventId: eventId } = await call(createEvent, {
    name: 'Benchmark',
    start: at(tomorrow),
    end: at(tomorrow + 1000),
  });
  await call(updateEvent, { eventId, templateId });
  const { Flags } = await call(updateEventFlags, {
    eventId,
    flags: CHECKS.map((check) => ({
      Name: check.Type,
      Kind: 'rounds',
      Check: { ...check, System: TARGET, Interval: seconds },
    })),
  });
  for (let n = 1; n <= teams; n += 1) await call(addTeam, { eventId, name: `Team ${n}` });

  const ranges = teamRangesOf(call, eventId);
  await ranges.act('launch');
  for (;;) {
    const { Counts, Teams } = await ranges.list({ state: 'Failed' });
    if (Teams[0]) throw new Error(`${Teams[0].Name} failed: ${Teams[0].Failure}`);
    if (Counts.Ready === teams) return { eventId, Flags, teamId: (await ranges.list()).Teams[0]!.TeamId };
    await sleep(500);
  }
}

function serverCpuSeconds() {
  const fields = readFileSync(`/proc/${installation.pid()}/stat`, 'utf8').split(') ')[1]!.split(' ');
  return (Number(fields[11]) + Number(fields[12])) / TICKS_A_SECOND;
}

/** Reads the scores four times a second, however slow the answers, until `done` says so. */
async function watchScores(eventId: string, done: (lowest: number) => boolean) {
  const readings: Promise<number>[] = [];
  const watch = { doneAt: 0 };
  async function read() {
    const asked = performance.now();
    const { Scores } = await call(getScores, { eventId, page: teams, pageSize: 1 });
    if (done(Scores[0]!.Points)) watch.doneAt ||= Date.now();
    return performance.now() - asked;
  }
  while (!watch.doneAt) {
    readings.push(read());
    await sleep(250);
  }
  const latencies = await Promise.all(readings);
  return {
    doneAt: watch.doneAt,
    latency: `median ${median(latencies).toFixed(0)} ms, worst ${Math.max(...latencies).toFixed(0)} ms`,
  };
}

/** The same checks one at a time, on a host that does nothing else. */
async function timeAlone(trial: { eventId: string; teamId: string; flagId: string }) {
  await until(
    'the check passes',
    async () => (await sleep(500), await call(tryCheck, trial)).Outcome === 'passed',
    30_000,
  );
  const times: number[] = [];
  while (times.length < 5) {
    const start = performance.now();
    await call(tryCheck, trial);
    times.push(performance.now() - start);
  }
  return median(times);
}

try {
  await installation.hostReady();
  printMachine();
  const { eventId, teamId, Flags } = await prepareEvent();
  const alone: number[] = [];
  for (const { FlagId: flagId } of Flags) alone.push(await timeAlone({ eventId, teamId, flagId }));
  const quietUntil = Date.now() + 5000;
  const quiet = await watchScores(eventId, () => Date.now() > quietUntil);

  const [start, cpuBefore] = [Date.now(), serverCpuSeconds()];
  await call(updateEvent, { eventId, start: at(start), end: at(start + seconds * 1000) });
  const full = Flags.reduce((sum, { Value }) => sum + Value, 0);
  const busy = await watchScores(eventId, (lowest) => lowest === full || Date.now() > start + 2000 * seconds);
  const [took, cpu] = [(busy.doneAt - start) / 1000, serverCpuSeconds() - cpuBefore];

  const { Teams } = await call(listTeamChecks, { eventId, pageSize: 200 });
  const rounds = Teams.flatMap(({ Checks }) => Checks.flatMap(({ Rounds }) => Rounds));
  const others = rounds.filter(({ Outcome }) => Outcome !== 'passed');
  const [passed, wanted] = [rounds.length - others.length, teams * CHECKS.length];
  const inSeries = (teams * alone.reduce((sum, ms) => sum + ms)) / 1000;

  console.log(`${teams} teams with ${CHECKS.length} checks each, in a round of ${seconds} s
  ${passed} of ${wanted} passed, and were on the scoreboard after ${took.toFixed(1)} s: ${verdict(passed === wanted && took <= seconds)}
  alone: ${CHECKS.map(({ Type }, n) => `${Type} ${alone[n]!.toFixed(0)} ms`).join(', ')}, so ${inSeries.toFixed(1)} s for all in a row
  the server took ${cpu.toFixed(1)} s of CPU, the reading of scores included
  reading scores in the round: ${busy.latency}. Before it: ${quiet.latency}`);
  for (const reason of new Set(others.map(({ Outcome, Reason }) => `${Outcome}: ${Reason}`)))
    console.log(`  ${reason}`);
} finally {
  await installation.remove();
}
