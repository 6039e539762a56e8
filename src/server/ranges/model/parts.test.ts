import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { scriptToRun } from './parts.ts';

const run = (parts: Parameters<typeof scriptToRun>[0]) =>
  execFileSync('sh', ['-c', scriptToRun(parts)]).toString();

test('a set-up runs before the script, stops it by failing, and is skipped on a disk that it has built', () => {
  const parts = { setup: 'echo set-up; exit 0', source: 'echo script' };
  expect(run(parts)).toBe('set-up\nscript\n');
  expect(run({ ...parts, built: true })).toBe('script\n');
  expect(() => run({ ...parts, setup: 'exit 3' })).toThrow(
    expect.objectContaining({ status: 3, stdout: Buffer.from('') }),
  );
});
