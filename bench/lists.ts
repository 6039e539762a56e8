// Every list of a full installation, beside the same list at a hundredth of the size.
// Run it with `npm run bench -- lists`, and add `embedded` for the embedded database. Ranges are a fake provider's.
import assert from 'node:assert/strict';
import { rm } from 'node:fs/promises';
import { sql } from 'kysely';
import { pino } from 'pino';
import { createClient } from '../src/contract/client.ts';
import type { Endpoint } from '../src/contract/endpoint.ts';
import { createEvent, updateEventFlags } from '../src/contract/exercises/events/endpoints.ts';
import { importParticipants } from '../src/contract/exercises/events/teams.ts';
import { listSubmissions } from '../src/contract/exercises/scoring/control.ts';
import { signIn } from '../src/contract/people/auth/endpoints.ts';
import { listRanges } from '../src/contract/ranges/lifecycle/endpoints.ts';
import { readConfig } from '../src/server/platform/config.ts';
import { startServer } from '../src/server/server.ts';
import { HOUR_MS } from '../test/support/events.ts';
import { FakeProvider } from '../test/support/fake-provider.ts';
import { OPERATOR } from '../test/support/installation.ts';
import { listsOf } from '../test/support/lists.ts';
import { createDatabase, startPostgres } from '../test/support/postgres.ts';
import { blankRange } from '../test/support/ranges.ts';
import { freePort, scratchFolder } from '../test/support/scratch.ts';
import { median, printMachine } from './report.ts';

const FULL = { ranges: 1000, teams: 2000 };
const [FLAGS, SOLVES_A_TEAM, GUESSES_A_TEAM] = [30, 10, 40];
const RUNS = 7;

const postgres = process.argv.includes('embedded') ? undefined : await startPostgres({ durable: false });
const data = await scratchFolder('bench-lists');
const settings = { adminEmail: OPERATOR.email, adminPassword: OPERATOR.password, egress: 'off' };
const databaseUrl = postgres && (await createDatabase(postgres.url));
const config = readConfig({ ...settings, data, databaseUrl, port: await freePort() }, {});
const server = await startServer({ config, providers: [new FakeProvider()], log: pino({ level: 'error' }) });
const { db, contests } = server.services;

const { token } = await createClient({ baseUrl: config.url })(signIn, OPERATOR);
const call = createClient({ baseUrl: config.url, token });
const [start, end] = [-1, 1].map((hours) => new Date(Date.now() + hours * HOUR_MS).toISOString());
const { EventId: eventId } = await call(createEvent, { name: 'Bench', start: start!, end: end! });
await call(updateEventFlags, {
  eventId,
  flags: Array.from({ length: FLAGS }, (_, n) => ({ Name: `Flag ${n}`, CorrectAnswers: [`flag{${n}}`] })),
});

const made = { ranges: 0, teams: 0 };

async function growTo({ ranges, teams }: typeof FULL) {
  async function launcher() {
    while (made.ranges < ranges)
      await (await blankRange(call, { Name: `Range ${(made.ranges += 1)}` })).add();
  }
  await Promise.all(Array.from({ length: 8 }, launcher));

  const earlier = made.teams;
  while (made.teams < teams) {
    const lines = Array.from({ length: Math.min(200, teams - made.teams) }, () => {
      made.teams += 1;
      return `student${made.teams}@example.test, Team ${made.teams}`;
    });
    await call(importParticipants, { eventId, list: lines.join('\n') });
  }

  const players = sql`(select team_id, user_id from team_members join teams on id = team_id where number > ${earlier}) players`;
  const someTime = sql`now() - random() * interval '59 minutes'`;
  await sql`
    insert into solves (team_id, user_id, flag_id, solved_at)
    select team_id, user_id, id, ${someTime} from ${players},
      lateral (select id from flags where list_id = ${eventId} order by md5(id || team_id) limit ${SOLVES_A_TEAM}) chosen
  `.execute(db);
  await sql`
    insert into wrong_guesses (team_id, user_id, text, guessed_at, kind)
    select team_id, user_id, md5(team_id || n), ${someTime}, 'incorrect' from ${players}, generate_series(1, ${GUESSES_A_TEAM}::int) n
  `.execute(db);
  await sql`analyze`.execute(db);
  contests.invalidate(eventId);

  assert.equal((await call(listRanges, {})).pagination.total, ranges);
  const submissions = (await call(listSubmissions, { eventId })).pagination.total;
  assert.equal(submissions, teams * (SOLVES_A_TEAM + GUESSES_A_TEAM));
  return `${ranges} ranges, ${teams} teams, ${submissions} submissions`;
}

/** In milliseconds, after one call to warm up. */
async function timeOf(endpoint: Endpoint, input: any) {
  const times = [];
  for (let run = 0; run <= RUNS; run += 1) {
    const began = performance.now();
    await call(endpoint, input);
    times.push(performance.now() - began);
  }
  return Math.round(median(times.slice(1)));
}

try {
  printMachine();
  const results: Record<string, Record<string, number>> = {};
  for (const share of [0.01, 1]) {
    const size = await growTo({ ranges: FULL.ranges * share, teams: FULL.teams * share });
    const { id: vpcId } = await db.selectFrom('ranges').select('id').executeTakeFirstOrThrow();
    const { userId } = await db.selectFrom('teamMembers').select('userId').executeTakeFirstOrThrow();
    for (const [name, { endpoint, input }] of Object.entries(listsOf({ vpcId, eventId, userId })))
      results[name] = { ...results[name], [size]: await timeOf(endpoint, input) };
  }
  console.log(`Median ms, on ${postgres ? 'PostgreSQL' : 'the embedded database'}`);
  console.table(results);
} finally {
  await server.stop();
  await postgres?.stop();
  await rm(data, { recursive: true });
}
