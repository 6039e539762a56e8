import type { Client } from '../../src/contract/client.ts';
import type { InputOf } from '../../src/contract/endpoint.ts';
import { createEvent, updateEvent, updateEventFlags } from '../../src/contract/exercises/events/endpoints.ts';
import { addParticipant, addTeam } from '../../src/contract/exercises/events/teams.ts';
import { getScores, submitFlag } from '../../src/contract/exercises/scoring/endpoints.ts';
import { blankRange } from './ranges.ts';
import type { TestServer, TestUser } from './server.ts';
import { templateOf } from './templates.ts';

export const HOUR_MS = 3_600_000;

export const TWO_FLAGS = [
  {
    Name: 'Foothold',
    Value: 10,
    CorrectAnswers: ['flag{foothold}'],
    Hint: 'Read the banner',
    Tags: ['T1190'],
  },
  { Name: 'Root', Value: 30, CorrectAnswers: ['flag{root}', 'flag{also-root}'] },
];

export const TARGET = '10.10.0.20';

/** Gives an event a template with an Attacker system and a target, and returns the range that it was made from. */
export async function giveTemplate(call: Client, eventId: string) {
  const source = await blankRange(call);
  await source.add({ Name: 'kali', Attacker: true });
  await source.add({ Name: 'target', IpAddress: TARGET });
  await call(updateEvent, { eventId, templateId: await templateOf(call, source.VpcId) });
  return source;
}

interface Options {
  manager?: TestUser;
  flags?: InputOf<typeof updateEventFlags>['flags'];
  /** By default it has one only if a flag needs a range. */
  template?: boolean;
  /** Hours from the server's present time. */
  hours?: [start: number, end: number];
}

/** An event that is running unless told otherwise, with its manager. */
export async function anEvent(
  server: TestServer,
  { flags = TWO_FLAGS, hours = [-1, 1], ...rest }: Options = {},
) {
  const manager = rest.manager ?? (await server.addUser({ isManager: true }));
  const [start, end] = hours.map((n) =>
    new Date(server.services.now().getTime() + n * HOUR_MS).toISOString(),
  );
  const { EventId: eventId } = await manager.call(createEvent, {
    name: 'Spring cup',
    start: start!,
    end: end!,
  });
  const { template = flags.some(({ Dynamic, Check }) => Dynamic ?? Check) } = rest;
  const source = template ? await giveTemplate(manager.call, eventId) : undefined;
  const { Flags } = await manager.call(updateEventFlags, { eventId, flags });

  const playing = (call: Client) => ({
    submit: (flag: string) => call(submitFlag, { eventId, flag }),
    scores: (input = {}) => call(getScores, { eventId, ...input }),
  });

  /** A new person on a team, or without one an individual. */
  async function addPlayer(teamId?: string, user?: TestUser) {
    const player = user ?? (await server.addUser({ organisationId: manager.organisationId }));
    const { TeamId } = await manager.call(addParticipant, { eventId, teamId, userId: player.userId });
    return { ...player, ...playing(player.call), teamId: TeamId };
  }

  return {
    eventId,
    manager,
    Flags,
    source,
    addPlayer,
    ...playing(manager.call),
    update: (input: Omit<InputOf<typeof updateEvent>, 'eventId'>) =>
      manager.call(updateEvent, { eventId, ...input }),

    /** A new team, and its one member. */
    async addTeam(name: string) {
      return addPlayer((await manager.call(addTeam, { eventId, name })).TeamId);
    },
  };
}
