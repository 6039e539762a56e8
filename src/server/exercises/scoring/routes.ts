import { NO_TEAM } from '../../../contract/exercises/events/states.ts';
import * as api from '../../../contract/exercises/scoring/endpoints.ts';
import { listInWords } from '../../../contract/text.ts';
import { managesEvent } from '../../platform/access/event-access.ts';
import type { Feature } from '../../platform/http/routes.ts';
import { type ExerciseServices, handle, type Handler, handleRaw, handleStream } from '../services.ts';
import { boardReply, ctftimeReply } from './board.ts';
import { watchScoreboard } from './feed.ts';
import type { Verdict } from './judge.ts';
import { downloadTaskFile, revealHint, submit } from './submit.ts';
import { partsOf, type View, viewOf } from './view.ts';

const JSON_TYPE = 'application/json; charset=utf-8';

function inWords({ status, flags, team }: Verdict, view: View) {
  const [flag] = flags;
  if (!flag || status === 'shared') return 'That is not a flag. Keep looking!';
  const names = listInWords(flags.map(({ Name }) => Name));
  if (status === 'duplicate') return `Your team has already solved ${names}.`;
  if (status === 'locked') return `${flag.Name} is still locked. Submit this again once it is open.`;
  if (status === 'partial') {
    const { Found, Needed } = partsOf(team, flag);
    return `Your team has ${Found} of the ${Needed} answers to ${flag.Name}.`;
  }
  const points = flags.reduce((sum, solved) => sum + view.rewardFor(team, solved), 0);
  const decays = view.alone && flags.some(({ Decay }) => Decay);
  return `Correct! You solved ${names} for ${points} ${points === 1 ? 'point' : 'points'}${decays ? ', before decay' : ''}.`;
}

const submitFlag: Handler<typeof api.submitFlag> = async (services, { actor, contest, input }) => {
  const now = services.now();
  const verdict = await submit(services, contest, { userId: actor.userId, text: input.flag, at: now });
  const view = viewOf(verdict.contest, { team: verdict.team, admin: false, now: services.now() });
  return {
    // Only the managers learn that a flag was another team's.
    FlagStatus: verdict.status === 'shared' ? ('incorrect' as const) : verdict.status,
    Msg: inWords(verdict, view),
    Scores: view.leadersAndOwn(),
    Flags: view.tasks({ described: false }),
  };
};

const getScores: Handler<typeof api.getScores> = ({ now }, { contest, event, team, canEdit, input }) => {
  const view = viewOf(contest, { team, admin: canEdit && input.admin, now: now() });
  const chosen = new Set(input.teamIds.split(',').filter(Boolean));
  const matching = view
    .search(input.search)
    .filter(({ brief }) => chosen.size === 0 || chosen.has(brief.TeamId));
  const { page, pageSize } = input;
  return {
    EventId: event.id,
    EventName: event.name,
    TeamId: team?.TeamId ?? NO_TEAM,
    Scores: matching.slice((page - 1) * pageSize, page * pageSize).map(view.scoreOf),
    pagination: { page, pageSize, total: matching.length, totalPages: Math.ceil(matching.length / pageSize) },
    Chart: chosen.size > 0 ? matching.map(view.scoreOf) : view.leadersAndOwn(),
    Flags: view.tasks({ described: true }),
  };
};

export const scoring: Feature<ExerciseServices> = {
  routes: [
    handle(api.submitFlag, submitFlag),
    handle(api.revealHint, revealHint),
    handle(api.getScores, getScores),
    handle(api.downloadTaskFile, downloadTaskFile),

    handleRaw(api.getScoreboard, async ({ now }, { contest }, reply) =>
      reply.type(JSON_TYPE).send(boardReply(contest, now())),
    ),

    handleRaw(api.getCtftimeFeed, async ({ now }, { contest }, reply) =>
      reply.type(JSON_TYPE).send(ctftimeReply(contest, now())),
    ),

    handleStream(api.streamScoreboard, (services, { contest, latest, send, closed }) => {
      const manages = () => {
        const { actor } = latest();
        return actor !== undefined && managesEvent(actor, contest.event);
      };
      send({ type: 'clock', ServerTime: services.now().getTime() });
      closed.addEventListener('abort', watchScoreboard(services, contest, { send, manages }));
    }),
  ],
};
