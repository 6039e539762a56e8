import type { ScoreboardNews } from '../../../contract/exercises/scoring/endpoints.ts';
import type { Scoreboard } from '../../../contract/exercises/scoring/entities.ts';
import { byRank } from '../../../contract/exercises/scoring/ranking.ts';

interface BoardState {
  board?: Scoreboard;
  /** What each team last gained while the board was open, by its id. */
  gains: Record<string, number>;
  /** How far the server's clock is ahead of this computer's. */
  skew: number;
  live: boolean;
  /** There is no such event, or its scores are private. */
  gone: boolean;
}

export type BoardUpdate =
  | Exclude<ScoreboardNews, { type: 'clock' }>
  | { type: 'connected'; skew: number }
  | { type: 'disconnected' }
  | { type: 'gone' };

export const NO_BOARD: BoardState = { gains: {}, skew: 0, live: true, gone: false };

function withScores(state: BoardState, board: Scoreboard): BoardState {
  const before = new Map(state.board?.Scores.map(({ TeamId, Points }) => [TeamId, Points]));
  const gains = { ...state.gains };
  for (const { TeamId, Points } of board.Scores) {
    const gain = Points - (before.get(TeamId) ?? Points);
    if (gain !== 0) gains[TeamId] = gain;
  }
  return { ...state, board, gains, gone: false };
}

export function nextBoard(state: BoardState, update: BoardUpdate): BoardState {
  switch (update.type) {
    case 'connected':
      return { ...state, live: true, skew: update.skew };
    case 'disconnected':
      return { ...state, live: false };
    case 'gone':
      return { ...NO_BOARD, gone: true };
    case 'board':
      return withScores(state, update.Board);
    case 'scores': {
      if (!state.board) return state;
      const changed = new Map(update.Scores.map((score) => [score.TeamId, score]));
      const Scores = state.board.Scores.map((score) => changed.get(score.TeamId) ?? score).toSorted(byRank);
      return withScores(state, { ...state.board, Scores });
    }
  }
}
