import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pino } from 'pino';
import type { Client } from '../../src/contract/client.ts';
import { createEvent, updateEvent, updateEventFlags } from '../../src/contract/exercises/events/endpoints.ts';
import { addParticipant, addTeam } from '../../src/contract/exercises/events/teams.ts';
import { deleteRange, getRange } from '../../src/contract/ranges/lifecycle/endpoints.ts';
import { startSession } from '../../src/server/people/auth/sessions.ts';
import { readConfig } from '../../src/server/platform/config.ts';
import { connect } from '../../src/server/platform/database/database.ts';
import { asRoot, type Installation } from '../../test/support/installation.ts';
import { blankRange, finished } from '../../test/support/ranges.ts';
import { dynamicFlag, TARGET, teamRangesOf } from '../../test/support/team-ranges.ts';
import { templateOf } from '../../test/support/templates.ts';

const PLAYERS_PER_TEAM = 5;
export const FLAGS = 30;
export const POINTS = 10;

export const answerOf = (flag: number) => `flag{${flag}}`;

export interface Team {
  TeamId: string;
  VpcId: string;
  attacker: string;
  target: string;
  /** Their tokens. */
  players: string[];
  /** The answers that the team was told are right. */
  solved: Set<string>;
}

async function makeTemplate(call: Client) {
  const source = await blankRange(call);
  await source.add({ Name: 'attacker', Attacker: true });
  await source.add({ Name: 'target', IpAddress: TARGET });
  await source.add({ Name: 'inner', SubnetId: source.back });
  const templateId = await templateOf(call, source.VpcId);
  await finished(call, call(deleteRange, { vpcId: source.VpcId }));
  return templateId;
}

/** Their sessions go straight into the database, which spares minutes of hashing passwords. The server must let go of it for that. */
async function signIn(installation: Installation, url: string | undefined, userIds: string[]) {
  await installation.kill('SIGTERM');
  const folder = join(installation.data, 'server');
  const { db, close } = await connect({ url, embeddedFolder: join(folder, 'db') }, pino());
  const services = { db, now: () => new Date(), config: readConfig({}, {}) };
  const sessions = await Promise.all(userIds.map((userId) => startSession(services, userId))).finally(close);
  await asRoot('chown', '-R', `--reference=${folder}`, folder);
  await installation.start();
  await installation.hostReady();
  return sessions.map(({ token }) => token);
}

/** Gives each team's tokens. */
async function addPlayers(
  installation: Installation,
  databaseUrl: string | undefined,
  eventId: string,
  teams: number,
) {
  const { call } = installation;
  const [teamIds, userIds]: [string[], string[]] = [[], []];
  for (let team = 1; team <= teams; team += 1) {
    const { TeamId: teamId } = await call(addTeam, { eventId, name: `Team ${team}` });
    teamIds.push(teamId);
    for (let n = 1; n <= PLAYERS_PER_TEAM; n += 1)
      userIds.push(
        (await call(addParticipant, { eventId, teamId, email: `${team}.${n}@example.test` })).UserId,
      );
  }
  const tokens = await signIn(installation, databaseUrl, userIds);
  return new Map(teamIds.map((teamId) => [teamId, tokens.splice(0, PLAYERS_PER_TEAM)]));
}

/** A running event in which every team has three light systems, with a flag planted on one. */
export async function prepareEvent(
  installation: Installation,
  databaseUrl: string | undefined,
  count: number,
) {
  const { call } = installation;
  const [start, end] = [Date.now(), Date.now() + 86_400_000].map((time) => new Date(time).toISOString());
  const { EventId: eventId } = await call(createEvent, { name: 'Soak', start: start!, end: end! });
  await call(updateEvent, { eventId, templateId: await makeTemplate(call), guessLimit: 60 });
  const fixed = Array.from({ length: FLAGS }, (_, n) => ({
    Name: `Flag ${n}`,
    Value: POINTS,
    CorrectAnswers: [answerOf(n)],
  }));
  await call(updateEventFlags, {
    eventId,
    flags: [...fixed, dynamicFlag('Root', 'echo "{{FLAG}}" >/root/flag')],
  });
  const tokens = await addPlayers(installation, databaseUrl, eventId, count);

  const ranges = teamRangesOf(call, eventId);
  await ranges.act('launch');
  for (let ready = 0; ready < count; await sleep(1000)) {
    const { Counts, Teams } = await ranges.list({ state: 'Failed' });
    if (Teams[0]) throw new Error(`${Teams[0].Name} failed: ${Teams[0].Failure}`);
    ready = Counts.Ready;
  }

  const teams: Team[] = [];
  for (let page = 1; teams.length < count; page += 1) {
    for (const { TeamId, VpcId = '' } of (await ranges.list({ page })).Teams) {
      const { Systems } = await call(getRange, { vpcId: VpcId });
      const [attacker = '', target = ''] = ['attacker', 'target'].map(
        (name) => Systems.find(({ Name }) => Name === name)!.InstanceId,
      );
      teams.push({ TeamId, VpcId, attacker, target, players: tokens.get(TeamId)!, solved: new Set() });
    }
  }
  return { eventId, teams };
}

export type SoakEvent = Awaited<ReturnType<typeof prepareEvent>>;
