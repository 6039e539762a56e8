import { expect, test } from 'vitest';
import { hashPassword, verifyPassword } from './password-hash.ts';

test("a known browser's password does not wait for the guesses that came before it", async () => {
  const hash = await hashPassword('Tilt-yard-1');
  const answers: boolean[] = [];
  const guesses = Array.from({ length: 8 }, () => verifyPassword('wrong', hash));
  const owner = verifyPassword('Tilt-yard-1', hash, 'knownBrowser');
  await Promise.all([...guesses, owner].map(async (check) => answers.push(await check)));
  // In one queue of two at a time, it would start only after the seventh guess had ended.
  expect(answers.indexOf(true)).toBeOneOf([0, 1, 2, 3, 4, 5, 6]);
});
