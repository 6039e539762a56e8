import type { Db } from '../database/database.ts';
import { job, type Job } from '../database/jobs.ts';
import type { PlatformServices } from '../services.ts';
import { deliver, isMailPaused, type Mail } from './smtp.ts';

const PAUSED_WAIT_MS = 60_000;

/** While a restore's pause lasts, all goes as it does without a mail server. */
export const canMail = (services: Pick<PlatformServices, 'config' | 'installation'>) =>
  services.config.smtpUrl !== undefined && !isMailPaused(services);

/** The queue keeps finished jobs for days, and mail carries passwords and codes, so a job holds it sealed. */
export const sendMail: Job<{ sealed: string }> = job<{ sealed: string }>(
  'send-mail',
  async (services, { sealed }) => {
    // It is stored anew, since a job that fails has only so many tries.
    if (isMailPaused(services))
      return services.jobs.enqueue(
        services.db,
        sendMail,
        { sealed },
        { startAfter: new Date(Date.now() + PAUSED_WAIT_MS) },
      );
    const [failure] = await deliver(services, [JSON.parse(services.secrets.open(sealed)) as Mail]);
    if (failure && !failure.final) throw new Error(failure.reason);
  },
);

/** For mail that nobody waits for. It is sent once `tx` commits, and never if that does not. */
export const queueMail = (services: Pick<PlatformServices, 'jobs' | 'secrets'>, tx: Db, mail: Mail) =>
  services.jobs.enqueue(tx, sendMail, { sealed: services.secrets.seal(JSON.stringify(mail)) });

/** Where a mail did not go, its sender must hand over what it carried. Without a mail server, none has failed. */
export interface Delivery {
  sent: boolean;
  mailFailure?: string;
}

/** Sends while the sender waits, so call it after the commit. What may yet succeed is also left to the queue. */
export async function mailNow(services: PlatformServices, mails: readonly Mail[]): Promise<Delivery[]> {
  if (!canMail(services) || mails.length === 0) return mails.map(() => ({ sent: false }));
  const failures = await deliver(services, mails);
  await services.db.transaction().execute(async (tx) => {
    for (const [index, mail] of mails.entries())
      if (failures[index]?.final === false) await queueMail(services, tx, mail);
  });
  return failures.map((failure) => ({ sent: !failure, mailFailure: failure?.reason }));
}
