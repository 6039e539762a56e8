// `npm run test:faults` has the long run.
import { describe } from 'vitest';
import { testFaults } from '../../faults/suite.ts';

// One fault of each kind.
describe('on PostgreSQL', () => void testFaults('PostgreSQL', 7));

// The server is killed, the daemon is killed, and the disk fills.
describe('on the embedded database', () => void testFaults('the embedded database', 3));
