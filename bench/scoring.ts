// Scoring under load, on PostgreSQL and on the embedded database. Run it with `npm run bench -- scoring`.
// Name parts to run only those: plain, decay, frozen, embedded. With `--profile`, the servers write CPU profiles here. `--quick` only shows that it runs.
import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { json } from 'node:stream/consumers';
import type { Scoreboard } from '../src/contract/exercises/scoring/entities.ts';
import { createDatabase, startPostgres } from '../test/support/postgres.ts';
import { freePort, scratchFolder } from '../test/support/scratch.ts';
import { printMachine, verdict } from './report.ts';
import { closeConnections, flatOut, open, paced, startOf } from './scoring/load.ts';
import { createWorkload, FLAGS, type Rules, SEEDED_SOLVES, TEAMS } from './scoring/workload.ts';

const TARGET = { submissions: 460, reads: 500, p99Ms: 150, scoreboards: 1000, pushMs: 1000 };
const QUICK = process.argv.includes('--quick');
const named = process.argv.slice(2).filter((word) => !word.startsWith('--'));
const wanted = (part: string) => named.length === 0 || named.includes(part);
const SECONDS = QUICK ? 1 : 20;
const WARM_UP_CALLS = QUICK ? 100 : 2000;
const FLAT_OUT_CALLS = QUICK ? 200 : 10_000;
const PUSHED_SOLVES = QUICK ? 1 : 10;

async function withSubject<T>(
  kind: Rules | 'baseline',
  databaseUrl: string | undefined,
  use: (subject: { url: string; ready: any; counts: (message?: 'reveal') => Promise<any> }) => Promise<T>,
) {
  const [port, data] = [await freePort(), await scratchFolder('bench')];
  const child = fork(
    new URL('scoring/subject.ts', import.meta.url),
    [kind, String(port), data, ...(databaseUrl ? [databaseUrl] : [])],
    {
      execArgv: [...process.execArgv, ...(process.argv.includes('--profile') ? ['--cpu-prof'] : [])],
    },
  );
  const exited = once(child, 'exit');
  const reply = () =>
    Promise.race([
      once(child, 'message').then(([message]) => message),
      exited.then(() => assert.fail(`The ${kind} server exited`)),
    ]);
  try {
    return await use({
      url: `http://127.0.0.1:${port}`,
      ready: await reply(),
      counts: (message) => (child.send(message ?? 'count'), reply()),
    });
  } finally {
    closeConnections();
    if (child.connected) child.disconnect();
    await exited;
    await rm(data, { recursive: true });
  }
}

const measureBaseline = (databaseUrl: string) =>
  withSubject('baseline', databaseUrl, async ({ url }) => {
    const insert = async () => startOf(await open(url, { body: { flag: 'flag{guess}' } }));
    await flatOut(WARM_UP_CALLS, insert);
    return flatOut(FLAT_OUT_CALLS, insert);
  });

/** The longest that any solve takes, from before it is sent, to reach the last of the open scoreboards. */
async function slowestPush(streamUrl: string, solve: () => Promise<string>) {
  const boards: { text: string; close: () => void; onText?: () => void }[] = [];
  const showing = (pattern: RegExp) =>
    Promise.all(
      boards.map(
        (board) =>
          new Promise<void>((resolve) => {
            board.onText = () => board.text.endsWith('\n\n') && pattern.test(board.text) && resolve();
            board.onText();
          }),
      ),
    );

  while (boards.length < TARGET.scoreboards) {
    const response = await open(streamUrl, { agent: false });
    const board: (typeof boards)[number] = { text: '', close: () => response.destroy() };
    response.setEncoding('utf8').on('data', (text) => ((board.text += text), board.onText?.()));
    boards.push(board);
  }
  await showing(/"type":"board"/);

  const delays = [];
  while (delays.length < PUSHED_SOLVES) {
    for (const board of boards) board.text = '';
    const began = performance.now();
    await showing(new RegExp(`"Name":"${await solve()}"`));
    delays.push(performance.now() - began);
  }
  for (const board of boards) board.close();
  return Math.max(...delays);
}

const measureTiltyard = (rules: Rules, databaseUrl?: string) =>
  withSubject(rules, databaseUrl, async ({ url, ready: { eventId, tokens }, counts }) => {
    const workload = createWorkload();
    const boardUrl = `${url}/api/scoreboard/${eventId}`;
    const judged = { new: 0, incorrect: 0 };

    async function send({ team, flag }: { team: number; flag: string }) {
      const reply = await startOf(
        await open(`${url}/api/events/submit`, { body: { eventId, flag }, token: tokens[team] }),
      );
      const status = /"FlagStatus":"(new|incorrect)"/.exec(reply)?.[1] ?? assert.fail(`Not judged: ${reply}`);
      judged[status as keyof typeof judged] += 1;
      return `Team ${team}`;
    }
    const submit = () => send(workload.next());
    const read = async () => startOf(await open(boardUrl));

    const board = async () => ((await json(await open(boardUrl))) as Scoreboard).Scores;
    const first = await board();

    await flatOut(WARM_UP_CALLS, () => Promise.all([submit(), read()]));
    const pushMs =
      rules === 'frozen' ? undefined : await slowestPush(`${boardUrl}/stream`, () => send(workload.solve()));
    const before = await counts();
    const [submissions, reads] = await Promise.all([
      paced(TARGET.submissions, SECONDS, submit),
      paced(TARGET.reads, SECONDS, read),
    ]);
    const cores = ((await counts()).cpuSeconds - before.cpuSeconds) / SECONDS;
    const alone = await flatOut(FLAT_OUT_CALLS, submit);

    if (rules === 'frozen') {
      assert.deepEqual(await board(), first);
      await counts('reveal');
    }

    // Only what was judged and stored counts, and the scoreboard must agree with the database.
    const Scores = await board();
    const points = Scores.reduce((sum, { Points }) => sum + Points, 0);
    assert.equal(Scores.length, TEAMS);
    assert.deepEqual((await counts()).stored, {
      solves: SEEDED_SOLVES + judged.new,
      wrong: judged.incorrect,
      points,
    });
    return { submissions, reads, cores, alone, pushMs };
  });

function report(
  database: string,
  { submissions, reads, cores, alone, pushMs }: Awaited<ReturnType<typeof measureTiltyard>>,
) {
  const pace = ({ rate, p50, p99 }: typeof reads) =>
    `${rate.toFixed(0)} a second, p50 ${p50.toFixed(1)} ms, p99 ${p99.toFixed(1)} ms`;
  // Every call was started on time, so a p99 within the limit also says that the pace was held.
  const held = ({ p99 }: typeof reads) => verdict(p99 < TARGET.p99Ms);
  const pushed =
    pushMs === undefined
      ? 'none is pushed'
      : `${pushMs.toFixed(0)} ms. Target ${TARGET.pushMs} ms: ${verdict(pushMs < TARGET.pushMs)}`;
  console.log(`${database}
  Submissions, mixed with reads: ${pace(submissions)}. Target ${TARGET.submissions} at p99 ${TARGET.p99Ms} ms: ${held(submissions)}
  Full reads, mixed with those: ${pace(reads)}. Target ${TARGET.reads} at p99 ${TARGET.p99Ms} ms: ${held(reads)}
  The server's process needs ${cores.toFixed(2)} of a core for that pace
  A solve on ${TARGET.scoreboards} scoreboards, slowest: ${pushed}
  Submissions flat out: ${alone.toFixed(0)} a second`);
}

console.log(`${TEAMS} teams, ${FLAGS} flags, ${SEEDED_SOLVES} solves to begin with`);
printMachine();

const postgres = await startPostgres();
let stopped: Promise<void> | undefined;
const stopPostgres = () => (stopped ??= postgres.stop());
// PostgreSQL runs detached, and would outlive an interrupted run.
for (const signal of ['SIGINT', 'SIGTERM'])
  process.once(signal, () => void stopPostgres().finally(() => process.exit(1)));
try {
  if (wanted('plain')) {
    const bare = await measureBaseline(await createDatabase(postgres.url));
    const result = await measureTiltyard('plain', await createDatabase(postgres.url));
    report('PostgreSQL', result);
    console.log(
      `  A bare Fastify route with one insert, flat out: ${bare.toFixed(0)} a second. Ratio ${(result.alone / bare).toFixed(2)}`,
    );
  }
  if (wanted('decay'))
    report('PostgreSQL, with decay', await measureTiltyard('decay', await createDatabase(postgres.url)));
  if (wanted('frozen'))
    report(
      'PostgreSQL, with decay and a freeze',
      await measureTiltyard('frozen', await createDatabase(postgres.url)),
    );
} finally {
  await stopPostgres();
}
if (wanted('embedded'))
  report('The embedded database, which the targets are not for', await measureTiltyard('plain'));
