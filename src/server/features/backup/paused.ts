// A restored copy cannot know whether its original still runs. Two of them would undo each other's work on AWS,
// and mail the same people.
import type { Pausable, resumePaused } from '../../../contract/operator/paused.ts';
import { everyone } from '../../platform/changes.ts';
import type { Tx } from '../../platform/database/database.ts';
import type { Call } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';

/** For the transaction that restores a backup. */
export async function pauseRestored(tx: Tx) {
  const usesAws = await tx.selectFrom('awsAccounts').select('accountId').limit(1).executeTakeFirst();
  const paused: Pausable[] = usesAws ? ['aws', 'mail'] : ['mail'];
  await tx.updateTable('installationSettings').set({ paused }).execute();
}

/** Settings are not in a backup, so mail is paused in any case. That matters only once there is an SMTP server. */
export const pausedParts = ({ installation, config }: Services) =>
  installation.settings().paused.filter((part) => part !== 'mail' || config.smtpUrl !== undefined);

export async function resume({ installation, aws, changes }: Services, { input }: Call<typeof resumePaused>) {
  await installation.change({ paused: installation.settings().paused.filter((part) => part !== input.What) });
  await aws.sync();
  changes.publish({ topic: 'hosting' }, everyone);
  return {};
}
