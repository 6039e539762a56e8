import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

const HASH_TESTS = 'src/server/people/auth/password-hash.test.ts';
const NO_DATABASE = 'src/server/platform/**/{archives,audit-facts,yaml}.test.ts';
const AUTHORIZATION_TESTS = 'test/authorization/*.test.ts';

/** `npm test` has 15 minutes on a fresh machine. These each take a minute or so, and run with `npm run test:slow`. */
const SLOW_CONFORMANCE = 'test/conformance/{aws/*,bundles,cli,scenarios,local/disks,local/recovery}.test.ts';

const CHEAP_PASSWORDS = { './password-cost.ts': join(import.meta.dirname, 'test/support/password-cost.ts') };

// Generous limits: they are there to end a hang, and no test measures time.
const patience = {
  testTimeout: 120_000,
  hookTimeout: 180_000,
  expect: { poll: { timeout: 60_000, interval: 50 } },
};

const project = (name: string, setup: string | undefined, include: string[], more = {}) => ({
  test: {
    ...patience,
    name,
    include,
    globalSetup: setup && `test/support/${setup}`,
    setupFiles: 'test/support/every-file.ts',
    // Loading the server takes longer than most files' tests, so a worker does it once.
    isolate: false,
    ...more,
  },
});

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      project('conformance', 'setup-machines.ts', ['test/conformance/**/*.test.ts'], {
        exclude: [SLOW_CONFORMANCE],
        hookTimeout: 600_000,
      }),
      // PGlite has one connection, which hides races, so the server's rules are tested on PostgreSQL.
      project('postgres', 'setup-postgres.ts', ['src/server/**/*.test.ts', AUTHORIZATION_TESTS], {
        exclude: [HASH_TESTS, NO_DATABASE],
        alias: CHEAP_PASSWORDS,
      }),
      project('unit', 'setup-embedded.ts', ['src/**/*.test.ts'], {
        exclude: ['src/server/!(platform)/**/!(password-hash).test.ts', 'src/server/*.test.ts'],
      }),
      // These are not part of `npm test`.
      // The first run installs moto.
      project('aws', 'setup-embedded.ts', ['test/aws/*.test.ts'], { hookTimeout: 600_000 }),
      project('slow', 'setup-machines.ts', ['test/slow/**/*.test.ts', SLOW_CONFORMANCE], {
        hookTimeout: 900_000,
      }),
      project(
        'slow-aws',
        'setup-aws.ts',
        ['test/conformance/{apps-and-watchers,lifecycle,planting,shaping,templates}.test.ts'],
        {
          testTimeout: 600_000,
          hookTimeout: 900_000,
        },
      ),
      // The cases that hold on every host, on the second of two daemons.
      project('second-host', 'setup-machines.ts', ['test/conformance/*.test.ts'], { hookTimeout: 600_000 }),
      project('fuzz', 'setup-postgres.ts', ['{src,test}/**/*fuzz.test.ts'], {
        env: { TILTYARD_FUZZ: 'whole' },
        alias: CHEAP_PASSWORDS,
        hookTimeout: 600_000,
      }),
      // The authorization test takes every route through PGlite, where a query outside its transaction would hang.
      project('embedded', 'setup-embedded.ts', [AUTHORIZATION_TESTS]),
      project('faults', undefined, ['test/faults/*.test.ts'], { hookTimeout: 900_000 }),
      project('vm', undefined, ['test/vm/*.test.ts'], { hookTimeout: 1_800_000 }),
    ],
  },
});
