import type { ScoreboardNews } from '../../../contract/exercises/scoring/endpoints.ts';
import { scoresPrivately } from '../../platform/access/event-access.ts';
import type { ExerciseServices } from '../services.ts';
import { boardNews, boardReply, shownScore } from './board.ts';
import type { Contest } from './contest.ts';

/** Solves that come within this time go out together. */
const GATHER_MS = 200;
const RETRY_MS = 2000;

export interface Watcher {
  send: (news: ScoreboardNews) => void;
  /** Whether they may go on watching if the event turns to private scoring. */
  manages: () => boolean;
}

const shownAt = (contest: Contest, now: Date) => ({
  contest,
  scores: new Set(contest.boardAt(now).standings.map(shownScore)),
  whole: boardNews(contest, now),
  text: boardReply(contest, now),
});

/** Nothing if the board looks as it did, since even an empty message would tell of a solve during a freeze. */
function newsBetween(before: ReturnType<typeof shownAt>, after: typeof before): ScoreboardNews | undefined {
  if (after.text.equals(before.text)) return undefined;
  if (after.contest !== before.contest) return after.whole;
  return { type: 'scores', Scores: [...after.scores].filter((score) => !before.scores.has(score)) };
}

/** Keeps all open scoreboards of one event up to date, working out each message once for all of them. */
function openFeed({ contests, log, now }: ExerciseServices, first: Contest) {
  const eventId = first.event.id;
  const watchers = new Set<Watcher>();
  let shown = shownAt(first, now());
  let timer: NodeJS.Timeout | undefined;
  let pushing = Promise.resolve();

  async function push() {
    const contest = await contests.get(eventId);
    if (!contest) return;
    const before = shown;
    shown = shownAt(contest, now());
    const news = newsBetween(before, shown);
    if (!news) return;

    const open = !scoresPrivately(contest.event);
    for (const watcher of watchers) if (open || watcher.manages()) watcher.send(news);
  }

  function pushSoon(delayMs = GATHER_MS) {
    timer ??= setTimeout(() => {
      // A change that comes during the load may not be in it, and gets a push of its own after this one.
      timer = undefined;
      pushing = pushing.then(push).catch((error: unknown) => {
        log.warn({ err: error }, 'Could not update a scoreboard');
        if (watchers.size > 0) pushSoon(RETRY_MS);
      });
    }, delayMs).unref();
  }

  const unwatch = contests.watch(eventId, pushSoon);
  // The event may have changed between the caller's admission and now.
  pushSoon();

  return {
    watchers,
    /** What the next message will build on. */
    board: () => shown.whole,
    close() {
      unwatch();
      clearTimeout(timer);
    },
  };
}

const feeds = new WeakMap<ExerciseServices, Map<string, ReturnType<typeof openFeed>>>();

/** Sends the whole scoreboard now and its changes afterwards, until the returned function is called. */
export function watchScoreboard(services: ExerciseServices, contest: Contest, watcher: Watcher) {
  const byEvent = feeds.get(services) ?? new Map<string, ReturnType<typeof openFeed>>();
  feeds.set(services, byEvent);
  const feed = byEvent.get(contest.event.id) ?? openFeed(services, contest);
  byEvent.set(contest.event.id, feed);

  feed.watchers.add(watcher);
  watcher.send(feed.board());
  return () => {
    feed.watchers.delete(watcher);
    if (feed.watchers.size > 0) return;
    feed.close();
    byEvent.delete(contest.event.id);
  };
}
