import { z } from 'zod';
import { inEvent, onEvent, signedIn, withAbility } from '../../access.ts';
import { get, post } from '../../endpoint.ts';
import { description, epochMs, id, name, nothing, pagination, paging, yesOrNo } from '../../fields.ts';
import { PICTURE_BODY_BYTES, pictureInput } from '../../pictures.ts';
import { FLAG_LIST_BYTES, flagList, flagListInput } from '../flags/entities.ts';
import { scenarioOrigin } from '../scenarios/entities.ts';
import { CLEANUP_DELAYS, DEFAULT_CLEANUP_DELAY, eventSummary, RECENT_DAYS } from './entities.ts';

export const instant = z.iso
  .datetime({ offset: true, error: 'Enter a date and time, such as 2027-03-01T09:00:00Z' })
  .refine((text) => /^2\d{3}-/.test(text), 'Enter a year from 2000 to 2999');

const cleanupDelay = z
  .literal(
    CLEANUP_DELAYS.map(({ days }) => days),
    'The cleanup delay must be -1 (never), 0, 7 or 14 days',
  )
  // JSON writes NaN as null.
  .nullable()
  .transform((days): number => days ?? -1)
  .describe("Days from the end until the teams' ranges are deleted, or -1 for never");

const eventName = name('Event must have a name');

const eventPage = z.object({ Events: z.array(eventSummary), pagination });

export const listEvents = get('events', {
  summary: "The organisation's events, the latest to end first",
  access: withAbility('canViewEvents'),
  input: z.object({
    ...paging(),
    old: yesOrNo.default(false).describe(`Also those that ended more than ${RECENT_DAYS} days ago`),
  }),
  output: eventPage,
});

export const listOwnEvents = get('events/mine', {
  summary: 'The events that the caller takes part in: running, then upcoming, then ended',
  access: signedIn,
  input: z.object(paging()),
  output: eventPage,
});

export const createEvent = post('events/create', {
  summary: 'Create an event, empty, from a scenario, or as a copy of another without its teams',
  access: withAbility('canViewEvents'),
  input: z.object({
    name: eventName,
    description: description.default(''),
    start: instant,
    end: instant,
    cleanupDelay: cleanupDelay.default(DEFAULT_CLEANUP_DELAY),
    course: z.boolean().optional(),
    cloneEventId: id.optional(),
    scenarioId: id.optional().describe('Not together with `cloneEventId`'),
  }),
  output: z.object({ EventId: z.string() }),
});

export const getEvent = get('events/{eventId}', {
  summary: 'An event. Its flags and template are there only for managers',
  access: inEvent,
  input: z.object({ eventId: id }),
  output: eventSummary.extend({
    ServerTime: epochMs,
    TeamId: z.string().describe("The caller's team, or `anon`"),
    TeamName: z.string().optional(),
    TeamsHaveCodes: z
      .boolean()
      .describe("People can join teams by code: for a participant, the caller's team"),
    TemplateId: z.string().optional(),
    TemplateName: z.string().optional(),
    LabCleanupDelay: z.number(),
    GuessLimit: z.number().describe('Wrong submissions that a team may make in a minute'),
    ...scenarioOrigin.shape,
    ...flagList.partial().shape,
    abilities: z.object({ canEdit: z.boolean(), canCreateDynamicFlags: z.boolean() }),
  }),
});

export const updateEvent = post('events/update', {
  summary: 'Change the settings that are given',
  access: onEvent,
  input: z.object({
    eventId: id,
    name: eventName.optional(),
    description: description.optional(),
    start: instant.optional(),
    end: instant.optional(),
    templateId: z.string().max(64).nullish().describe('Null or empty for no template'),
    labCleanupDelay: cleanupDelay.optional(),
    deleteRanges: z
      .boolean()
      .optional()
      .describe("Without it, an end or a delay that makes the teams' ranges due for deletion now is refused"),
    privateScoring: z.boolean().optional(),
    course: z.boolean().optional(),
    guessLimit: z
      .int('Enter a whole number')
      .min(1, 'Allow at least 1 guess a minute')
      .max(1000, 'Allow at most 1,000 guesses a minute')
      .optional(),
  }),
  output: nothing,
});

export const updateEventFlags = post('events/flags', {
  summary: "Replace the event's flags. One that is left out is deleted, with its solves",
  access: onEvent,
  maxBodyBytes: FLAG_LIST_BYTES,
  input: flagListInput.extend({ eventId: id }),
  output: flagList,
});

export const updateEventImage = post('events/image', {
  summary: "Set the picture on the event's card",
  access: onEvent,
  maxBodyBytes: PICTURE_BODY_BYTES,
  input: pictureInput.extend({ eventId: id }),
  output: nothing,
});

export const deleteEventImage = post('events/image/delete', {
  summary: "Remove the event's picture",
  access: onEvent,
  input: z.object({ eventId: id }),
  output: nothing,
});

export const getEventImage = get('events/{eventId}/image', {
  summary: "The event's picture",
  access: inEvent,
  input: z.object({
    eventId: id,
    v: id.optional().describe('Differs for each picture, so that one can be cached'),
  }),
  output: z.unknown(),
});

export const deleteEvent = post('events/delete', {
  summary: 'Delete an event that has not ended, with its teams, their scores and their ranges',
  access: onEvent,
  input: z.object({ eventId: id }),
  output: nothing,
});
