// Plays a whole event, on either database, for a while: teams' ranges, players who submit, terminals in use, and one
// revert after another. It fails on any error, and if the server or the daemon grows over the second half.
import { setMaxListeners } from 'node:events';
import { readFileSync } from 'node:fs';
import { loadavg } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { type Installation, startInstallation } from '../test/support/installation.ts';
import { startPostgres } from '../test/support/postgres.ts';
import { daemonPidOf } from '../test/support/processes.ts';
import { median, printMachine, verdict } from './report.ts';
import { prepareEvent } from './soak/event.ts';
import { checkScores, play } from './soak/players.ts';
import { workInRanges } from './soak/ranges.ts';
import { createTally } from './soak/tally.ts';

const MAX_GROWTH = 0.1;
const SAMPLE_MS = 1000;

const { values: flags } = parseArgs({
  options: {
    minutes: { type: 'string', default: '20' },
    teams: { type: 'string', default: '100' },
    database: { type: 'string', default: 'embedded' },
  },
});
const [minutes, teamCount] = [Number(flags.minutes), Number(flags.teams)];
if (!(minutes > 0) || !Number.isInteger(teamCount) || teamCount < 1)
  throw new Error('Give --minutes as a number and --teams as a whole number');
if (!['embedded', 'postgres'].includes(flags.database))
  throw new Error('Give --database as embedded or postgres');

const residentMb = (pid: number | string) =>
  Number(/^VmRSS:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) / 1024;

/** Collections of garbage make single samples jump, so each point is the median of a tenth of the run. */
function reportMemory(name: string, samples: number[]) {
  const tenths = Array.from({ length: 10 }, (_, n) =>
    median(samples.slice(Math.floor((n * samples.length) / 10), Math.ceil(((n + 1) * samples.length) / 10))),
  );
  const growth = tenths[9]! / tenths[4]! - 1;
  console.log(
    `${name}, MB in each tenth of the run: ${tenths.map((mb) => mb.toFixed(0)).join(' ')}
  ${(100 * growth).toFixed(1)}% from the fifth to the last, target under ${100 * MAX_GROWTH}: ${verdict(growth < MAX_GROWTH)}`,
  );
  return growth < MAX_GROWTH;
}

/** Warnings and worse from the server's log, and whatever the daemon has to complain of. */
const complaintsIn = (output: string) =>
  output.split('\n').filter((line) => /"level":[456]0|error|warning/i.test(line));

async function soak(installation: Installation, databaseUrl: string | undefined) {
  await installation.hostReady();
  printMachine();
  const event = await prepareEvent(installation, databaseUrl, teamCount);
  const players = event.teams.flatMap((team) => team.players.map((token) => ({ team, token })));
  console.log(
    `${teamCount} teams' ranges are up, with ${players.length} players. Soaking for ${minutes} minutes on the ${flags.database} database`,
  );

  const pids = { Server: installation.pid(), Daemon: await daemonPidOf(installation.data) };
  const memory = { Server: [] as number[], Daemon: [] as number[] };
  const tally = createTally();
  const ending = AbortSignal.timeout(minutes * 60_000);
  setMaxListeners(0, ending);

  async function watch() {
    while (!ending.aborted) {
      for (const name of ['Server', 'Daemon'] as const) memory[name].push(residentMb(pids[name]));
      if (memory.Server.length % 60 === 0) {
        const [server, daemon] = Object.values(memory).map((samples) => samples.at(-1)!.toFixed(0));
        console.log(
          `  server ${server} MB, daemon ${daemon} MB, load ${loadavg()[0]!.toFixed(1)}, ${tally.errors.length} errors`,
        );
      }
      await sleep(SAMPLE_MS);
    }
  }
  const run = { installation, event, tally, ending };
  await Promise.all([
    watch(),
    workInRanges(run),
    ...players.map(({ team, token }) => play(run, team, token)),
  ]);
  await tally.attempt('Checking the scores', () => checkScores(run));

  tally.print();
  const errors = [...tally.errors, ...complaintsIn(installation.output())];
  console.log(`${errors.length} errors, target 0: ${verdict(errors.length === 0)}`);
  for (const error of errors.slice(0, 20)) console.log(`  ${error}`);
  const steady = Object.entries(memory).map(([name, samples]) => reportMemory(name, samples));
  return errors.length === 0 && steady.every(Boolean);
}

const postgres = flags.database === 'postgres' ? await startPostgres() : undefined;
try {
  const installation = await startInstallation(postgres && { DATABASE_URL: postgres.url });
  process.exitCode = (await soak(installation, postgres?.url).finally(installation.remove)) ? 0 : 1;
} finally {
  await postgres?.stop();
}
