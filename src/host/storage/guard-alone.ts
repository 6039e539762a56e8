// The disk guard as a program, for as long as systems run without a daemon. Descriptor 3 is the daemon's folder.
import { createLayout } from '../layout.ts';
import { createLocks } from '../locks.ts';
import { startDiskGuard } from './disk-guard.ts';

startDiskGuard(createLayout(process.argv[2] ?? '', '/proc/self/fd/3'), createLocks(), {
  looked: ({ running }) => running === 0 && process.exit(0),
  // Nobody is there to tell, and the next look is another try.
  failed() {},
});
