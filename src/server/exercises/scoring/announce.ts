import { managesEvent, scoresPrivately } from '../../platform/access/event-access.ts';
import type { ExerciseServices } from '../services.ts';
import type { Competitor } from './competitor.ts';
import { type Contest, isFrozen } from './contest.ts';

/** Every open scoring screen reads again at each announcement, so there is at most one in this time. */
const GATHER_MS = 750;

/** Calls `announce` soon, once for all the teams that are named until then. */
export function gathering(
  announce: (services: ExerciseServices, contest: Contest, teams: Set<Competitor>) => void,
) {
  const gathered = new WeakMap<Contest, Set<Competitor>>();
  return (services: ExerciseServices, contest: Contest, team: Competitor) => {
    if (gathered.get(contest)?.add(team)) return;
    const teams = new Set([team]);
    gathered.set(contest, teams);
    setTimeout(() => {
      gathered.delete(contest);
      announce(services, contest, teams);
    }, GATHER_MS).unref();
  };
}

const tellTeams = gathering(({ changes, now }, { event, teamOfUser }, teams) => {
  const open = !scoresPrivately(event) && !isFrozen(event, now()) && [...teams].some(({ Hidden }) => !Hidden);
  changes.publish({ topic: 'scores', id: event.id }, (actor) => {
    if (managesEvent(actor, event)) return true;
    const own = teamOfUser.get(actor.userId);
    return own !== undefined && (open || teams.has(own));
  });
});

/** Says that what a team has done changed. Other teams do not even hear of what they may not see. */
export function announceScores(services: ExerciseServices, contest: Contest, team: Competitor) {
  services.contests.scored(contest.event.id);
  tellTeams(services, contest, team);
}

/** Tells managers that the log of submissions has grown. */
export const announceSubmission = gathering(({ changes }, { event }) =>
  changes.publish({ topic: 'submissions', id: event.id }, (actor) => managesEvent(actor, event)),
);
