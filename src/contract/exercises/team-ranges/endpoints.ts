import { z } from 'zod';
import { inEvent, onEvent, onRangeOrEvent, onTeam } from '../../access.ts';
import { get, post } from '../../endpoint.ts';
import { id, nothing, pagination, paging } from '../../fields.ts';
import { hostChoices, hostName } from '../../hosts/hosting.ts';
import { range } from '../../ranges/lifecycle/entities.ts';
import { started } from '../../ranges/operations/entities.ts';
import {
  eventVersion,
  MAX_LEAD_MINUTES,
  planting,
  rehearsal,
  teamRange,
  teamRangeAction,
  teamRangeSettings,
  teamRangeState,
} from './entities.ts';

/** The whole of the call. `getRange` is the same one as those see it who name a range. */
export const getRangeDetails = post('lab/getdetails', {
  summary: "A range with its subnets and systems, by its id or as the caller's own in an event",
  access: onRangeOrEvent,
  audit: false,
  input: z.object({ vpcId: id.optional(), EventId: id.optional() }),
  output: range.partial().extend({
    VpcId: z
      .string()
      .optional()
      .describe(
        "Absent, like all but the event's fields, until the team has a range and the event has begun",
      ),
    Systems: range.shape.Systems,
    Pending: range.shape.Pending,
    HasTemplate: z.boolean().optional().describe('Without a range: whether the event has ranges at all'),
  }),
});

export const launchTeamRange = post('events/launch', {
  summary: "Launch a team's range. If it has one, start what is off and try again what failed",
  access: onTeam,
  input: z.object({ teamId: id }),
  output: started.extend({ VpcId: z.string() }),
});

export const resetOwnRange = post('events/reset', {
  summary: "Put the caller's range, or one of its systems, back as it was launched, if the event allows that",
  access: inEvent,
  input: z.object({ eventId: id, InstanceId: id.optional() }),
  output: nothing,
});

export const listTeamRanges = get('events/{eventId}/ranges', {
  summary: "Every team's range by the team's name, with how far it has come",
  access: onEvent,
  input: z.object({ eventId: id, ...paging(100), state: teamRangeState.optional() }),
  output: z.object({
    Teams: z.array(teamRange),
    pagination,
    Counts: z.record(teamRangeState, z.number()).describe('Of all teams, whatever the search'),
    Applicable: z.record(teamRangeAction, z.number()).describe('How many teams each action would apply to'),
    Settings: teamRangeSettings,
    Version: eventVersion.optional().describe("Of the event's template"),
  }),
});

export const actOnTeamRanges = post('events/ranges', {
  summary: "Launch, stop, reset or delete teams' ranges, or `plant` again the flags that failed",
  access: onEvent,
  input: z.object({
    eventId: id,
    action: teamRangeAction,
    teamId: id.optional().describe('Absent for every team that the action applies to'),
  }),
  output: z.object({
    Started: z.number(),
    Refused: z.array(z.object({ TeamId: z.string(), Name: z.string(), Reason: z.string() })),
  }),
});

export const moveToVersion = post('events/ranges/version', {
  summary: "Move all teams to a version of the event's template. Ranges with another start again from it",
  access: onEvent,
  input: z.object({
    eventId: id,
    version: z.int32().positive().optional().describe('The newest when absent'),
  }),
  output: actOnTeamRanges.output.extend({ Version: z.number() }),
});

export const getEventHosts = get('events/{eventId}/hosts', {
  summary: "Where the teams' ranges can be launched, and whether they all fit on the chosen host",
  access: onEvent,
  input: z.object({ eventId: id }),
  output: hostChoices.extend({
    Warning: z.string().optional().describe('What would go wrong in launching the teams that have no range'),
  }),
});

export const updateTeamRangeSettings = post('events/ranges/settings', {
  summary: 'Change the settings that are given. The Internet switch also changes the ranges that exist',
  access: onEvent,
  input: z.object({
    eventId: id,
    selfLaunch: z.boolean().optional(),
    selfReset: z.boolean().optional(),
    internet: z.boolean().optional(),
    host: hostName
      .nullish()
      .describe("`local` or an AWS region, for new ranges. Null for the template's usual host"),
    launchLeadMinutes: z
      .int('Enter a whole number of minutes')
      .min(0, 'The launch cannot come after the start')
      .max(MAX_LEAD_MINUTES, 'The launch can come at most a week before the start')
      .nullish()
      .describe('Null for no schedule'),
  }),
  output: nothing,
});

export const listPlantings = get('events/{eventId}/teams/{teamId}/plantings', {
  summary: "How the planting of each dynamic flag went in a team's range",
  access: onEvent,
  input: z.object({ eventId: id, teamId: id }),
  output: z.object({ Plantings: z.array(planting) }),
});

export const rehearse = post('events/rehearse', {
  summary: "Launch one team's range, to learn whether it works and whether all of them will fit",
  access: onEvent,
  input: z.object({ eventId: id, teamId: id.optional().describe('By default the first that has no range') }),
  output: launchTeamRange.output,
});

export const getRehearsal = get('events/{eventId}/rehearsal', {
  summary: 'The latest rehearsal, for as long as its range exists',
  access: onEvent,
  input: z.object({ eventId: id }),
  output: z.object({ Rehearsal: rehearsal.optional() }),
});
