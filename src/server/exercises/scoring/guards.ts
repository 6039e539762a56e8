import { ApiError } from '../../../contract/errors.ts';
import { eventNotFound, managesEvent, scoresPrivately } from '../../platform/access/event-access.ts';
import { type Attempt, requireActor } from '../../platform/access/guards.ts';
import { type Actor, manages, rangeAbilitiesOf } from '../../platform/access/policy.ts';
import { accessRange, visibleRanges } from '../../platform/access/range-access.ts';
import { type Db, selectRow } from '../../platform/database/database.ts';
import { teamNotFound } from '../model/teams.ts';
import type { Contests } from './contests.ts';

/** For participants and managers. It is answered from memory, since every submission passes here. */
async function enterEvent(contests: Contests, actor: Actor, eventId: string) {
  const contest = await contests.get(eventId);
  if (contest?.event.organisationId !== actor.organisationId) throw eventNotFound();
  const team = contest.teamOfUser.get(actor.userId);
  if (!team && !manages(actor)) throw eventNotFound();
  return { contest, event: contest.event, team, canEdit: manages(actor) };
}

async function accessScoreboard(contests: Contests, actor: Actor | undefined, eventId: string) {
  const contest = await contests.get(eventId);
  if (!contest) throw eventNotFound();
  if (scoresPrivately(contest.event) && !(actor && managesEvent(actor, contest.event))) throw eventNotFound();
  return contest;
}

/** For its members and the event's managers. */
async function accessTeam(db: Db, contests: Contests, actor: Actor, teamId: string) {
  const team = await selectRow(db, 'teams', teamId).executeTakeFirstOrThrow(teamNotFound);
  const { event, canEdit, team: own } = await enterEvent(contests, actor, team.eventId);
  if (!canEdit && own?.TeamId !== team.id) throw teamNotFound();
  return { event, team, canEdit };
}

/** Nothing while the team has no range, or the actor may not enter it yet. */
export async function rangeOfTeam(db: Db, actor: Actor, teamId: string) {
  const range = await visibleRanges(db, actor).where('ranges.teamId', '=', teamId).executeTakeFirst();
  return range && { range, abilities: rangeAbilitiesOf(actor, range) };
}

async function accessRangeOrEvent(
  db: Db,
  contests: Contests,
  actor: Actor,
  { vpcId, EventId }: Record<string, unknown>,
) {
  if (typeof vpcId === 'string') return accessRange(db, actor, vpcId, 'canAccess');
  if (typeof EventId !== 'string') throw ApiError.onField('vpcId', 'Give a vpcId or an EventId');
  const entry = await enterEvent(contests, actor, EventId);
  return (entry.team && (await rangeOfTeam(db, actor, entry.team.TeamId))) ?? entry;
}

/** They answer from the events in memory. */
export const createEventGuards = (contests: Contests) => ({
  async participant({ input, ...attempt }: Attempt<'participant'>) {
    const actor = requireActor(attempt.actor);
    return { actor, ...(await enterEvent(contests, actor, String(input.eventId))) };
  },

  async team({ db, input, ...attempt }: Attempt<'team'>) {
    const actor = requireActor(attempt.actor);
    return { actor, ...(await accessTeam(db, contests, actor, String(input.teamId))) };
  },

  async rangeOrEvent({ db, input, ...attempt }: Attempt<'rangeOrEvent'>) {
    const actor = requireActor(attempt.actor);
    return { actor, ...(await accessRangeOrEvent(db, contests, actor, input)) };
  },

  async scoreboard({ actor, input }: Attempt<'scoreboard'>) {
    return { actor, contest: await accessScoreboard(contests, actor, String(input.eventId)) };
  },
});

declare module '../../platform/access/guards.ts' {
  interface Guards extends ReturnType<typeof createEventGuards> {}
}
