import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { sql } from 'kysely';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { freePort, scratchFolder } from '../../../../test/support/scratch.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { startSmtp } from '../../../../test/support/smtp.ts';
import { restoreBackup } from '../../../cli/backup/restore.ts';
import { takeBackup } from '../../../cli/backup/take.ts';
import { createClient } from '../../../contract/client.ts';
import { resumePaused } from '../../../contract/installation/operator/paused.ts';
import { getSignInOptions, getUserInfo } from '../../../contract/people/auth/endpoints.ts';
import { signUp } from '../../../contract/people/auth/sign-in.ts';
import { mailNow, sendMail } from '../../platform/mail/mail.ts';
import { startServer } from '../../server.ts';

const smtp = await startSmtp();
afterAll(() => smtp.stop());
const server = useTestServer({ smtpUrl: smtp.url, signUp: 'on' });

// `test/aws/server.test.ts` has the pause of AWS.
test('a restored copy sends no mail, old or new, until its operator resumes it', async () => {
  const { token } = await server.addUser({ isOperator: true, isManager: true });
  const { config, log, db, jobs, secrets } = server.services;
  const mail = { to: 'waiting@example.test', subject: 'Hello', text: 'Hello' };
  const sealed = secrets.seal(JSON.stringify(mail));
  await jobs.enqueue(db, sendMail, { sealed }, { startAfter: new Date('2100-01-01') });

  const scratch = await scratchFolder('paused');
  onTestFinished(() => rm(scratch, { recursive: true }));
  const target = { data: join(scratch, 'data'), databaseUrl: undefined };
  await takeBackup(config.data, join(scratch, 'backup'), () => {});
  await restoreBackup(join(scratch, 'backup'), target, () => {});
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const { services: copy, stop } = await startServer({
    config: { ...config, ...target, port, url },
    providers: [],
    log,
  });
  onTestFinished(stop);
  const call = createClient({ baseUrl: url, token });

  /** Makes the waiting mail due, and waits until its job has run. */
  async function runWaitingJob() {
    const { rows } = await sql<{ id: string }>`
      update pgboss.job set start_after = now() where name = ${sendMail.name} and state = 'created' returning id
    `.execute(copy.db);
    expect(rows).toHaveLength(1);
    copy.jobs.wake(sendMail);
    const state = sql`select state from pgboss.job where id = ${rows[0]!.id}`;
    await expect.poll(async () => (await state.execute(copy.db)).rows).toEqual([{ state: 'completed' }]);
  }

  expect((await call(getUserInfo, {})).Paused).toEqual(['mail']);
  expect((await call(getSignInOptions, {})).sendsMail).toBe(false);
  expect(await mailNow(copy, [mail])).toEqual([{ sent: false }]);
  await expect(call(signUp, { email: 'new@example.test', name: 'New', agreeToTerms: true })).rejects.toThrow(
    'could not be sent',
  );
  await runWaitingJob();
  expect(smtp.unread).toEqual([]);

  await call(resumePaused, { What: 'mail' });
  expect((await call(getUserInfo, {})).Paused).toEqual([]);
  await runWaitingJob();
  expect(smtp.unread).toMatchObject([{ to: mail.to }]);
});
