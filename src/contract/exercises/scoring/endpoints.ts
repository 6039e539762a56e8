import { z } from 'zod';
import { inEvent, onScoreboard } from '../../access.ts';
import { get, post } from '../../endpoint.ts';
import { epochMs, id, pagination, paging, yesOrNo } from '../../fields.ts';
import { MAX_ANSWER_LENGTH } from '../flags/entities.ts';
import { MAX_HINTS } from '../flags/rules.ts';
import { score, scoreboard, task } from './entities.ts';

export const submitFlag = post('events/submit', {
  summary: "Submit a text for the caller's team. It is matched against all the event's flags",
  access: inEvent,
  audit: false,
  input: z.object({
    eventId: id,
    flag: z
      .string('Enter a flag')
      .trim()
      .min(1, 'Enter a flag')
      .max(MAX_ANSWER_LENGTH, 'A flag can have at most 1,000 characters'),
  }),
  output: z.object({
    FlagStatus: z
      .enum(['new', 'duplicate', 'incorrect', 'partial', 'locked'])
      .describe(
        '`partial`: one of several answers that are all needed. `locked`: a prerequisite comes first',
      ),
    Msg: z.string(),
    Scores: z.array(score).describe("The leaders and the caller's team"),
    Flags: z.array(task),
  }),
});

export const revealHint = post('events/hint', {
  summary: "Show a flag's hint to the caller's whole team. Its cost comes off that flag's reward",
  access: inEvent,
  input: z.object({
    eventId: id,
    flagId: id,
    index: z
      .int()
      .min(0)
      .max(MAX_HINTS - 1)
      .default(0)
      .describe('Which of its `Hints`'),
  }),
  output: z.object({ Hint: z.string() }),
});

export const downloadTaskFile = post('events/taskfile', {
  summary: 'A signed address for a file of a task that is open to the caller',
  access: inEvent,
  audit: false,
  input: z.object({ eventId: id, id }),
  output: z.object({ url: z.string() }),
});

export const getScores = get('events/{eventId}/scores', {
  summary: 'A page of the standings, and the flags. Participants get no flags before the start',
  access: inEvent,
  input: z.object({
    eventId: id,
    ...paging(),
    teamIds: z.string().max(4000).default('').describe('Only these teams, separated by commas'),
    admin: yesOrNo.default(true).describe('False gives a manager what a participant gets'),
  }),
  output: z.object({
    EventId: z.string(),
    EventName: z.string(),
    TeamId: z.string().describe("The caller's team, or `anon`"),
    Scores: z.array(score).describe('In rank order'),
    pagination,
    Chart: z.array(score).describe("The teams to draw: the leaders and the caller's, or those asked for"),
    Flags: z.array(task),
  }),
});

export const getScoreboard = get('scoreboard/{eventId}', {
  summary: 'The public scoreboard. Under private scoring it is for managers only',
  access: onScoreboard,
  input: z.object({ eventId: id }),
  output: scoreboard,
});

export const getCtftimeFeed = get('scoreboard/{eventId}/ctftime', {
  summary: "The public scoreboard in CTFtime's form",
  access: onScoreboard,
  input: z.object({ eventId: id }),
  output: z.object({
    standings: z.array(z.object({ pos: z.number(), team: z.string(), score: z.number() })),
  }),
});

const scoreboardNews = z.discriminatedUnion('type', [
  z.object({ type: z.literal('board'), Board: scoreboard }),
  z.object({ type: z.literal('clock'), ServerTime: epochMs }),
  z.object({
    type: z.literal('scores'),
    Scores: scoreboard.shape.Scores.describe('Only those that changed'),
  }),
]);
export type ScoreboardNews = z.infer<typeof scoreboardNews>;

export const streamScoreboard = get('scoreboard/{eventId}/stream', {
  summary: 'Server-sent events: the whole scoreboard, then the teams that score',
  access: onScoreboard,
  input: z.object({ eventId: id }),
  output: scoreboardNews,
});
