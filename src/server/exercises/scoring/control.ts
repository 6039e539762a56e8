import type { Updateable } from 'kysely';
import { ApiError } from '../../../contract/errors.ts';
import { whyNotPause } from '../../../contract/exercises/events/states.ts';
import * as api from '../../../contract/exercises/scoring/control.ts';
import { type Tx, updateRow } from '../../platform/database/database.ts';
import type { Tables } from '../../platform/database/tables.ts';
import type { Feature } from '../../platform/http/routes.ts';
import { newId } from '../../platform/ids.ts';
import { controlOf, scheduleOf } from '../model/events.ts';
import { findTeam } from '../model/teams.ts';
import { type ExerciseServices, handle, type Handler } from '../services.ts';
import { announceScores } from './announce.ts';
import { changeEvent, changeScores } from './change.ts';
import { type Contest, isFrozen } from './contest.ts';
import { listSubmissions, logRevocation } from './log.ts';
import { addSolve } from './record.ts';

async function setEvent(tx: Tx, eventId: string, columns: Updateable<Tables['events']>) {
  await updateRow(tx, 'events', eventId, columns);
}

/** The stored board goes too, so freezing again at the same time takes in corrections and reveals nothing else. */
async function setFreeze(tx: Tx, eventId: string, freezesAt: Date | null) {
  await tx.deleteFrom('frozenBoards').where('eventId', '=', eventId).execute();
  return setEvent(tx, eventId, { freezesAt });
}

/** Moving a freeze that has begun to a later time would show what it has hidden so far. */
const freeze: Handler<typeof api.freezeScores> = (services, { input: { eventId, at } }) =>
  changeEvent(services, eventId, async (tx, event) => {
    const now = services.now();
    const since = isFrozen(event, now) ? event.freezesAt : null;
    if (!at) return since ? undefined : setFreeze(tx, eventId, now);
    if (since && new Date(at) > since)
      throw ApiError.onField('at', 'The scores are frozen already. Reveal them first', 'wrong_state');
    return setFreeze(tx, eventId, new Date(at));
  });

const pause: Handler<typeof api.pauseEvent> = (services, { input }) =>
  changeEvent(services, input.eventId, async (tx, event) => {
    const From = services.now().getTime();
    const refusal = whyNotPause(scheduleOf(event), From);
    if (refusal) throw new ApiError('wrong_state', refusal);
    if (controlOf(event).Paused) return;
    return setEvent(tx, event.id, { pauses: JSON.stringify([...event.pauses, { From }]) });
  });

const resume: Handler<typeof api.resumeEvent> = (services, { input }) =>
  changeEvent(services, input.eventId, async (tx, { id, pauses, endsAt, freezesAt }) => {
    const last = pauses.at(-1);
    if (!last || last.To !== undefined) return;
    const To = services.now().getTime();
    // Otherwise resuming would end the event, open its debrief and perhaps delete its ranges.
    const extend = input.extend || endsAt.getTime() <= To;
    const moved = (time: Date) => (extend ? new Date(time.getTime() + To - last.From) : time);
    return setEvent(tx, id, {
      pauses: JSON.stringify(pauses.with(-1, { ...last, To })),
      endsAt: moved(endsAt),
      // One that has begun stays, or the board would thaw until its new time.
      freezesAt: freezesAt && freezesAt.getTime() > To ? moved(freezesAt) : freezesAt,
    });
  });

function teamIn(contest: Contest, teamId: string) {
  const team = contest.teams.get(teamId);
  if (!team) throw new ApiError('not_found', 'could not find team');
  return team;
}

const giveAward: Handler<typeof api.giveAward> = (services, { input }) =>
  changeScores(services, input.eventId, async (contest) => {
    const { teamId, points, reason } = input;
    const team = teamIn(contest, teamId);
    const [id, awardedAt] = [newId('award'), contest.timeFor(services.now())];
    await services.db.insertInto('awards').values({ id, teamId, points, reason, awardedAt }).execute();
    contest.learnAward(team, { AwardId: id, Points: points, Reason: reason, Time: awardedAt.getTime() });
    announceScores(services, contest, team);
    return { AwardId: id };
  });

const deleteAward: Handler<typeof api.deleteAward> = (services, { input }) =>
  changeScores(services, input.eventId, async (contest) => {
    const isIt = ({ AwardId }: { AwardId: string }) => AwardId === input.awardId;
    const team = [...contest.teams.values()].find(({ awards }) => awards.some(isIt));
    if (!team) throw new ApiError('not_found', 'could not find award');
    await services.db.deleteFrom('awards').where('id', '=', input.awardId).execute();
    team.awards = team.awards.filter((award) => !isIt(award));
    contest.live.reread(team);
    announceScores(services, contest, team);
  });

const grantSolve: Handler<typeof api.grantSolve> = (services, { actor, input }) =>
  changeScores(services, input.eventId, async (contest) => {
    const { teamId, flagId } = input;
    const flag = contest.flags.get(flagId);
    if (!flag) throw new ApiError('not_found', 'could not find flag');
    if (flag.Kind === 'rounds')
      throw new ApiError('wrong_state', 'This task scores by the round. Give an award instead.');
    await addSolve(services, contest, teamIn(contest, teamId), {
      flagId,
      source: 'grant',
      userId: actor.userId,
    });
  });

const revokeSolve: Handler<typeof api.revokeSolve> = (services, { actor, input }) =>
  changeScores(services, input.eventId, async (contest) => {
    const { teamId, flagId } = input;
    const team = teamIn(contest, teamId);
    await services.db.transaction().execute(async (tx) => {
      await logRevocation(tx, { teamId, flagId, userId: actor.userId, at: services.now() });
      for (const table of ['solves', 'foundAnswers'] as const)
        await tx.deleteFrom(table).where('teamId', '=', teamId).where('flagId', '=', flagId).execute();
    });
    // A value may rise again and a bonus pass on. That is rare enough to work everything out afresh.
    services.contests.invalidate(input.eventId);
    announceScores(services, contest, team);
  });

const hideTeam: Handler<typeof api.hideTeam> = (services, { input }) =>
  changeEvent(services, input.eventId, async (tx) => {
    const { id } = await findTeam(tx, input.eventId, input.teamId);
    await updateRow(tx, 'teams', id, { hidden: input.hidden });
  });

export const scoringControl: Feature<ExerciseServices> = {
  routes: [
    handle(api.freezeScores, freeze),
    handle(api.revealScores, (services, { input: { eventId } }) =>
      changeEvent(services, eventId, (tx) => setFreeze(tx, eventId, null)),
    ),
    handle(api.pauseEvent, pause),
    handle(api.resumeEvent, resume),
    handle(api.giveAward, giveAward),
    handle(api.deleteAward, deleteAward),
    handle(api.grantSolve, grantSolve),
    handle(api.revokeSolve, revokeSolve),
    handle(api.hideTeam, hideTeam),
    handle(api.listSubmissions, listSubmissions),
  ],
};
