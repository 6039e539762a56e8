import { z } from 'zod';
import { onEvent } from '../../access.ts';
import { get, post } from '../../endpoint.ts';
import { id, nothing, pagination, paging } from '../../fields.ts';
import { email } from '../../people/auth/endpoints.ts';
import { MAX_USERS_AT_ONCE, TOO_MANY_USERS } from '../../people/users/endpoints.ts';
import { invite } from '../../people/users/entities.ts';
import { team } from './entities.ts';

export const teamName = z
  .string('Team must have a name')
  .trim()
  .normalize()
  .min(1, 'Team must have a name')
  .max(64, 'A team name can have at most 64 characters');

export const listTeams = get('events/{eventId}/teams', {
  summary: "An event's teams by name. The search covers their members too",
  access: onEvent,
  input: z.object({ eventId: id, ...paging() }),
  output: z.object({ teams: z.array(team), pagination }),
});

export const addTeam = post('events/teams/add', {
  summary: 'Add a team, empty or with all its members or not at all. New addresses are invited',
  access: onEvent,
  input: z.object({
    eventId: id,
    name: teamName,
    emails: z.array(email).max(MAX_USERS_AT_ONCE, TOO_MANY_USERS).default([]),
  }),
  output: z.object({ TeamId: z.string(), invites: z.array(invite) }),
});

export const renameTeam = post('events/teams/update', {
  summary: 'Rename a team',
  access: onEvent,
  input: z.object({ eventId: id, teamId: id, name: teamName }),
  output: nothing,
});

export const getHoldings = get('events/{eventId}/holdings', {
  summary: "What an event's teams have, or one of them, and so what deleting them would remove",
  access: onEvent,
  input: z.object({ eventId: id, teamId: id.optional() }),
  output: z.object({
    Teams: z.number(),
    Solves: z.number(),
    Awards: z.number(),
    Rounds: z.number().describe('Those that were passed'),
    Ranges: z.number(),
    Snapshots: z.number().describe('Without `original`'),
  }),
});

export const deleteTeam = post('events/teams/delete', {
  summary: 'Delete a team with its score and its range. Its members leave the event',
  access: onEvent,
  input: z.object({ eventId: id, teamId: id }),
  output: nothing,
});

export const addParticipant = post('events/participants/add', {
  summary:
    'Put someone on a team, or without `teamId` in the event as an individual. A new address is invited',
  access: onEvent,
  input: z.object({ eventId: id, teamId: id.optional(), userId: id.optional(), email: email.optional() }),
  output: z.object({ TeamId: z.string(), UserId: z.string(), invites: z.array(invite) }),
});

export const importParticipants = post('events/participants/import', {
  summary: 'Add a pasted list of addresses and teams. New addresses are invited, and new teams made',
  access: onEvent,
  input: z.object({
    eventId: id,
    list: z.string().max(500_000).describe('Lines of `address` or `address, team`, or a table with headings'),
  }),
  output: z.object({
    Added: z.number().describe('How many of the list take part now'),
    invites: z.array(invite),
    Skipped: z.array(z.object({ Entry: z.string(), Reason: z.string() })),
  }),
});

export const suggestParticipants = get('events/{eventId}/candidates', {
  summary: 'Members of the organisation who are not in the event, by the start of their address or name',
  access: onEvent,
  input: z.object({ eventId: id, search: paging().search }),
  output: z.object({ Users: team.shape.Members }),
});

export const moveParticipant = post('events/participants/update', {
  summary: "Move a participant to another team. Points and the range stay behind, an individual's too",
  access: onEvent,
  input: z.object({ eventId: id, teamId: id.describe('The new team'), userId: id }),
  output: nothing,
});

export const removeParticipant = post('events/participants/delete', {
  summary: "Take a participant out of the event. An individual's score and range go with them",
  access: onEvent,
  input: z.object({ eventId: id, userId: id }),
  output: nothing,
});
