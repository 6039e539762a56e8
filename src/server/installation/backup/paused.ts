// A restored copy cannot know whether its original still runs. Two of them would undo each other's work on AWS,
// and mail the same people.
import type { Pausable, resumePaused } from '../../../contract/installation/operator/paused.ts';
import type { ExerciseServices, Handler } from '../../exercises/services.ts';
import { everyone } from '../../platform/access/changes.ts';
import type { Tx } from '../../platform/database/database.ts';
import { loadInstallation } from '../../platform/installation.ts';

/** For the transaction that restores a backup. */
export async function pauseRestored(tx: Tx) {
  const usesAws = await tx.selectFrom('awsAccounts').select('accountId').limit(1).executeTakeFirst();
  const paused: Pausable[] = usesAws ? ['aws', 'mail'] : ['mail'];
  await (await loadInstallation(tx)).change({ paused });
}

/** Settings are not in a backup, so mail is paused in any case. That matters only once there is an SMTP server. */
export const pausedParts = ({ installation, config }: ExerciseServices) =>
  installation.settings().paused.filter((part) => part !== 'mail' || config.smtpUrl !== undefined);

export const resume: Handler<typeof resumePaused> = async ({ installation, aws, changes }, { input }) => {
  await installation.change({ paused: installation.settings().paused.filter((part) => part !== input.What) });
  await aws.sync();
  changes.publish({ topic: 'hosting' }, everyone);
};
