import { describe, expect, test } from 'vitest';
import { faultsOn } from './faults.ts';
import { DATABASES } from './rig.ts';
import { testFaults } from './suite.ts';

describe.each(DATABASES)('on %s', (database) => {
  const meetings = testFaults(database, 19 * faultsOn(database).length);

  test('the server and the daemon were each killed during every kind of work', () => {
    console.table(meetings());
    for (const name of ['the server is killed', 'the daemon is killed'])
      expect(Object.keys(meetings()[name]!).toSorted(), name).toEqual([
        'delete',
        'launch',
        'revert',
        'snapshot',
        'submission',
        'write',
      ]);
  });
});
