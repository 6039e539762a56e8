import { expect, test } from 'vitest';
import { points } from './rules.ts';

test.each(['', '  ', null, false, true, [], '1,000', 'ten'])('%j is not a number of points', (value) => {
  expect(points.safeParse(value).error?.issues.map(({ message }) => message)).toEqual([
    'Points must be a number',
  ]);
});

test('numbers and digits are points, without their fractions', () => {
  expect([0, '0', ' 25 ', 7.9, '7.9'].map((value) => points.parse(value))).toEqual([0, 0, 25, 7, 7]);
});
