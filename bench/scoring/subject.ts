// A process of its own that runs what is measured: the real server with a seeded event, or the baseline.
import Fastify from 'fastify';
import { sql } from 'kysely';
import pg from 'pg';
import { pino } from 'pino';
import { flagListInput } from '../../src/contract/exercises/flags/entities.ts';
import { createFlagList, saveFlags } from '../../src/server/exercises/model/flags.ts';
import { changeEvent } from '../../src/server/exercises/scoring/change.ts';
import type { ExerciseServices } from '../../src/server/exercises/services.ts';
import { startSession } from '../../src/server/people/auth/sessions.ts';
import { readConfig } from '../../src/server/platform/config.ts';
import { newId } from '../../src/server/platform/ids.ts';
import { startServer } from '../../src/server/server.ts';
import { answerOf, FLAGS, type Rules, seededFlags, TEAMS } from './workload.ts';

const HOUR_MS = 3_600_000;

async function seed(services: ExerciseServices, rules: Rules) {
  const { db, secrets } = services;
  const [organisationId, eventId] = [newId('org'), newId('evt')];
  const startsAt = new Date(Date.now() - HOUR_MS);
  const teams = Array.from({ length: TEAMS }, (_, n) => ({ n, teamId: newId('team'), userId: newId('usr') }));

  await db.transaction().execute(async (tx) => {
    await tx
      .insertInto('organisations')
      .values({ id: organisationId, name: 'Bench', product: 'enterprise' })
      .execute();
    await tx
      .insertInto('users')
      .values(teams.map(({ n, userId }) => ({ id: userId, email: `${n}@example.test`, name: `Player ${n}` })))
      .execute();
    await tx
      .insertInto('memberships')
      .values(teams.map(({ userId }) => ({ userId, organisationId })))
      .execute();
    // The limiter still runs. Its default would refuse this pace, and a refusal does not count.
    await tx
      .insertInto('events')
      .values({
        id: eventId,
        organisationId,
        name: 'Bench',
        description: '',
        startsAt,
        endsAt: new Date(Date.now() + HOUR_MS),
        cleanupDelayDays: -1,
        guessLimit: 1000,
        freezesAt: rules === 'frozen' ? new Date() : null,
      })
      .execute();
    await tx
      .insertInto('teams')
      .values(
        teams.map(({ n, teamId }) => ({
          id: teamId,
          eventId,
          number: n + 1,
          name: `Team ${n}`,
          nameKey: `team ${n}`,
        })),
      )
      .execute();
    await tx
      .insertInto('teamMembers')
      .values(teams.map(({ teamId, userId }) => ({ eventId, teamId, userId })))
      .execute();

    await createFlagList(tx, { id: eventId, eventId });
    const flags = Array.from({ length: FLAGS }, (_, n) => ({
      Name: `Flag ${n}`,
      Value: 10 * (n + 1) + (rules === 'plain' ? 0 : TEAMS),
      Decay: rules === 'plain' ? undefined : { Function: 'linear', Rate: 1 },
      CorrectAnswers: [answerOf(n)],
      Hint: '',
      Tags: ['T1190'],
      Dynamic: false,
    }));
    const { Flags } = await saveFlags(tx, secrets, eventId, flagListInput.parse({ flags }));
    const solves = teams.flatMap(({ n, teamId, userId }) =>
      seededFlags(n).map((flag, k) => ({
        teamId,
        userId,
        flagId: Flags[flag]!.FlagId,
        solvedAt: new Date(startsAt.getTime() + (k * TEAMS + n) * 500),
      })),
    );
    await tx.insertInto('solves').values(solves).execute();
  });

  const tokens: string[] = [];
  for (const { userId } of teams) tokens.push((await startSession(services, userId)).token);
  return { eventId, tokens };
}

async function tiltyard(rules: Rules, port: string, data: string, databaseUrl?: string) {
  const config = readConfig({ data, port, databaseUrl, egress: 'off' }, {});
  const { services, stop } = await startServer({ config, providers: [], log: pino({ level: 'warn' }) });
  async function sendCounts() {
    const { rows } = await sql`
      select (select count(*) from solves)::int as solves, (select count(*) from wrong_guesses)::int as wrong,
        (select sum(teams * (value - coalesce((decay->>'Rate')::int, 0) * (teams - 1)))
          from flags, lateral (select count(*) as teams from solves where flag_id = flags.id) as solved)::int as points`.execute(
      services.db,
    );
    const { user, system } = process.cpuUsage();
    process.send!({ stored: rows[0], cpuSeconds: (user + system) / 1e6 });
  }
  const ready = await seed(services, rules);
  const reveal = () =>
    changeEvent(services, ready.eventId, (tx) => tx.updateTable('events').set({ freezesAt: null }).execute());
  process.on('message', (message) => void (message === 'reveal' ? reveal().then(sendCounts) : sendCounts()));
  return { ready, stop };
}

async function baseline(port: string, databaseUrl: string) {
  const pool = new pg.Pool({ connectionString: databaseUrl, max: 10 });
  await pool.query(
    'create table guesses (id bigint generated always as identity primary key, text text not null)',
  );
  const app = Fastify().post<{ Body: { flag: string } }>('/', async ({ body }) => {
    await pool.query('insert into guesses (text) values ($1)', [body.flag]);
    return { result: 'success' };
  });
  await app.listen({ host: '127.0.0.1', port: Number(port) });
  return { ready: {}, stop: () => app.close().then(() => pool.end()) };
}

const [kind, port, data, databaseUrl] = process.argv.slice(2);
const { ready, stop } =
  kind === 'baseline'
    ? await baseline(port!, databaseUrl!)
    : await tiltyard(kind as Rules, port!, data!, databaseUrl);
process.once('disconnect', () => void stop().then(() => process.exit()));
process.send!(ready);
