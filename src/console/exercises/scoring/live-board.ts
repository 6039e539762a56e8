import { useDocumentVisibility } from '@mantine/hooks';
import { useEffect, useReducer } from 'react';
import { toRequest } from '../../../contract/endpoint.ts';
import {
  getScoreboard,
  type ScoreboardNews,
  streamScoreboard,
} from '../../../contract/exercises/scoring/endpoints.ts';
import { call } from '../../api/client.ts';
import { isEventGone } from '../events/queries.ts';
import { type BoardUpdate, nextBoard, NO_BOARD } from './board-state.ts';

const RECONNECT_MS = 3000;

function follow(eventId: string, update: (update: BoardUpdate) => void) {
  const leaving = new AbortController();
  let stream: EventSource;
  let reconnect: number | undefined;

  // A stream's failure tells nothing. A plain read says why, and keeps the board going behind a proxy that blocks streams.
  async function recover() {
    try {
      update({ type: 'board', Board: await call(getScoreboard, { eventId }, leaving) });
    } catch (error) {
      if (isEventGone(error)) update({ type: 'gone' });
    }
    if (!leaving.signal.aborted) reconnect = window.setTimeout(connect, RECONNECT_MS);
  }

  function connect() {
    stream = new EventSource(toRequest(streamScoreboard, { eventId }).url);
    stream.addEventListener('message', ({ data }: MessageEvent<string>) => {
      const news = JSON.parse(data) as ScoreboardNews;
      update(news.type === 'clock' ? { type: 'connected', skew: news.ServerTime - Date.now() } : news);
    });
    stream.addEventListener('error', () => {
      stream.close();
      update({ type: 'disconnected' });
      void recover();
    });
  }

  connect();
  return () => {
    leaving.abort();
    stream.close();
    clearTimeout(reconnect);
  };
}

/** An event's public scoreboard, kept up to date by push. */
export function useLiveBoard(eventId: string) {
  const [state, update] = useReducer(nextBoard, NO_BOARD);
  // Hidden tabs let go of their stream, as the shell's do.
  const visible = useDocumentVisibility() === 'visible';
  useEffect(() => (visible ? follow(eventId, update) : undefined), [eventId, visible]);
  return state;
}
