// What a team can ask of a task that is open to it.
import { ApiError } from '../../../contract/errors.ts';
import { hintsOf } from '../../../contract/flags/rules.ts';
import type * as api from '../../../contract/scoring/endpoints.ts';
import type { Call } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { downloadUrl } from '../documents/present.ts';
import { announceScores } from './announce.ts';
import { changeScores } from './change.ts';
import { isLocked } from './competitor.ts';
import { playingTeam } from './judge.ts';
import { viewOf } from './view.ts';

export const revealHint = (services: Services, { actor, event, input }: Call<typeof api.revealHint>) =>
  changeScores(services, event.id, async (contest) => {
    const { flagId, index: position } = input;
    const team = playingTeam(contest, actor.userId, services.now());
    const flag = contest.flags.get(flagId);
    const hint = flag && !flag.Hidden && !isLocked(team, flag) ? hintsOf(flag)[position] : undefined;
    if (!hint) throw new ApiError('not_found', 'could not find hint');
    if (team.hints.get(flagId)?.some((taken) => taken.position === position)) return { Hint: hint.Text };

    const revealedAt = contest.timeFor(services.now());
    const cost = team.solves.has(flagId) ? 0 : hint.Cost;
    await services.db
      .insertInto('revealedHints')
      .values({ teamId: team.TeamId, flagId, position, cost, userId: actor.userId, revealedAt })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    contest.learnHint(team, flagId, { position, cost, time: revealedAt.getTime() });
    announceScores(services, contest, team);
    return { Hint: hint.Text };
  });

/** A task opens its files to whoever can read it, whatever their access under Documents. */
export async function downloadTaskFile(services: Services, call: Call<typeof api.downloadTaskFile>) {
  const { contest, event, team, canEdit, input } = call;
  const tasks = viewOf(contest, { team, admin: canEdit, now: services.now() }).tasks({ described: true });
  if (!tasks.some(({ Files }) => Files?.some(({ ID }) => ID === input.id)))
    throw new ApiError('not_found', 'could not find file');
  const abilities = { canEdit: false, canViewAdminReadme: false, canViewAdminFiles: true };
  return { url: await downloadUrl(services, event.id, abilities, input.id) };
}
