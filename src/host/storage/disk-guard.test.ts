import fc from 'fast-check';
import { expect, test } from 'vitest';
import { heaviestWriters } from './disk-guard.ts';

const MB = 2 ** 20;

test('light writers are spared, however little is free', () => {
  const [note, log, flood] = [{ grown: 4096 }, { grown: MB / 2 }, { grown: 300 * MB }];
  for (const free of [2048 * MB, 0]) {
    expect(heaviestWriters([note, flood, log], free)).toEqual([flood]);
    expect(heaviestWriters([note, log], free)).toEqual([]);
  }
});

test('however many write, those that go on have taken at most a sixteenth of what is free', () => {
  fc.assert(
    fc.property(fc.array(fc.record({ grown: fc.nat(200 * MB) }), { maxLength: 300 }), (writers) => {
      const paused = heaviestWriters(writers, 1600 * MB);
      const spared = writers.filter((writer) => !paused.includes(writer)).map(({ grown }) => grown);
      expect(spared.reduce((sum, grown) => sum + grown, 0)).toBeLessThanOrEqual(100 * MB);
      for (const { grown } of paused) expect(grown).toBeGreaterThanOrEqual(Math.max(...spared));
    }),
  );
});
