import type { Logger } from 'pino';
import type { Changes } from './access/changes.ts';
import type { Guards } from './access/guards.ts';
import type { Authenticator } from './access/policy.ts';
import type { Config } from './config.ts';
import type { Db } from './database/database.ts';
import type { Jobs } from './database/jobs.ts';
import type { FileStore } from './files/store.ts';
import type { Installation } from './installation.ts';
import type { RateLimiter } from './rate-limits.ts';
import type { Secrets } from './secrets.ts';
import type { Traffic } from './traffic.ts';

/** What handlers and jobs are given. Each floor that adds to it has a `services.ts`, and sees nothing of those above. */
export interface PlatformServices {
  config: Config;
  /** The server's own part of the data folder. */
  folder: string;
  log: Logger;
  now: () => Date;
  db: Db;
  files: FileStore;
  jobs: Jobs;
  secrets: Secrets;
  limiter: RateLimiter;
  changes: Changes;
  traffic: Traffic;
  installation: Installation;
  authenticator: Authenticator;
  guards: Guards;
  /** Ends what was issued to an account by the floors above, in the transaction that takes its access away. */
  endDerivedAccess: (tx: Db, userId: string) => Promise<void>;
}
