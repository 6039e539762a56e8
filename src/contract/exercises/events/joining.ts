import { z } from 'zod';
import { anyone, onEvent, onTeam } from '../../access.ts';
import { get, post } from '../../endpoint.ts';
import { epochMs, id, name } from '../../fields.ts';
import { email, newPassword } from '../../people/auth/endpoints.ts';
import { teamName } from './teams.ts';

const joinLink = z.object({
  JoinCode: z.string().optional().describe('Absent while joining is off'),
  JoinUrl: z.string().optional(),
  TeamSizeLimit: z.number().describe('For those who join by themselves. With 1, everyone is an individual'),
});

export const getJoinLink = get('events/{eventId}/joinlink', {
  summary: 'The link and code with which people join by themselves',
  access: onEvent,
  input: z.object({ eventId: id }),
  output: joinLink,
});

export const setJoinLink = post('events/joinlink', {
  summary: "Turn joining on or off. Turning it off revokes its code and the teams' codes for good",
  access: onEvent,
  input: z.object({
    eventId: id,
    enabled: z.boolean(),
    teamSizeLimit: z
      .int('Enter a whole number')
      .min(1, 'A team has room for at least 1')
      .max(1000, 'A team has room for at most 1,000')
      .optional(),
  }),
  output: joinLink,
});

export const getTeamCode = post('events/teams/code', {
  summary: 'The code and link with which people join this team. For its members and the managers',
  access: onTeam,
  input: z.object({
    teamId: id,
    renew: z.boolean().default(false).describe('Revoke the code and give a new one'),
  }),
  output: z.object({ TeamCode: z.string(), TeamUrl: z.string() }),
});

const code = z.string('Enter the code').trim().min(1, 'Enter the code').max(64);

export const previewJoin = get('join/{code}', {
  summary: "What an event's or a team's code leads to",
  access: anyone,
  input: z.object({ code }),
  output: z.object({
    EventName: z.string(),
    Description: z.string(),
    StartTime: epochMs,
    EndTime: epochMs,
    TeamSizeLimit: z.number(),
    TeamName: z.string().optional().describe("When the code is a team's"),
    SignedInAs: z.string().optional(),
    JoinedEventId: z.string().optional().describe('When the caller takes part already'),
    CanCreateAccount: z.boolean(),
  }),
});

export const joinEvent = post('join', {
  summary: 'Join an event with its code, as whoever is signed in or with a new account',
  access: anyone,
  input: z.object({
    code: code.describe("The event's code, or by itself that of a team"),
    teamName: teamName.optional().describe('A new team. With neither this nor a team code: as an individual'),
    teamCode: code.optional().describe('For a team that exists'),
    account: z
      .object({ name: name('Enter your name'), email, password: newPassword })
      .optional()
      .describe('For a caller who is not signed in'),
  }),
  output: z.object({
    EventId: z.string(),
    TeamId: z.string(),
    TeamCode: z.string().optional().describe('For teammates to join with. An individual has none'),
    token: z.string().optional().describe('Signs the new account in'),
  }),
});
