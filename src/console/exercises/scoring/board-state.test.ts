import { expect, test } from 'vitest';
import { nextBoard, NO_BOARD } from './board-state.ts';

const team = (Name: string, Points: number, x: number) => ({
  TeamId: Name,
  Name,
  Points,
  TeamColor: '',
  Datapoints: [{ x, y: Points }],
});

test('a team that scores takes its place by points and then time, and only it shows a gain', () => {
  const Scores = [team('first', 30, 1), team('second', 20, 2), team('climber', 10, 3)];
  const opened = nextBoard(NO_BOARD, {
    type: 'board',
    Board: { EventId: '', EventName: '', StartTime: 0, EndTime: 9, Scores },
  });
  const { board, gains } = nextBoard(opened, { type: 'scores', Scores: [team('climber', 30, 4)] });

  expect(board!.Scores.map(({ Name }) => Name)).toEqual(['first', 'climber', 'second']);
  expect(gains).toEqual({ climber: 20 });
});
