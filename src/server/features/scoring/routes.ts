import { NO_TEAM } from '../../../contract/events/states.ts';
import * as api from '../../../contract/scoring/endpoints.ts';
import { managesEvent } from '../../access/event-access.ts';
import { type Call, type Feature, handle, handleRaw, handleStream } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { watchScoreboard } from './feed.ts';
import type { Verdict } from './judge.ts';
import { boardReply, ctftimeReply } from './scoreboard.ts';
import { submit } from './submit.ts';
import { downloadTaskFile, revealHint } from './tasks.ts';
import { partsOf, type View, viewOf } from './view.ts';

const JSON_TYPE = 'application/json; charset=utf-8';
const listed = new Intl.ListFormat('en');

function inWords({ status, flags, team }: Verdict, view: View) {
  const [flag] = flags;
  if (!flag || status === 'shared') return 'That is not a flag. Keep looking!';
  const names = listed.format(flags.map(({ Name }) => Name));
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

async function submitFlag(services: Services, { actor, contest, input }: Call<typeof api.submitFlag>) {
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
}

function getScores({ now }: Services, { contest, event, team, canEdit, input }: Call<typeof api.getScores>) {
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
}

export const scoring: Feature = {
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
