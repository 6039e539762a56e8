import { resolve } from 'node:path';
import { Command } from 'commander';
import { MEGABYTE } from '../../contract/units.ts';
import { messageOf } from '../../os/errors.ts';
import { StartError } from '../../server/platform/start-error.ts';
import { EXIT } from '../exit-codes.ts';
import { installedData, readInstalledConfig } from '../installed.ts';
import { printable, say, warn } from '../terminal.ts';
import { rerunAsRootIfClosed } from '../through-sudo.ts';

const DATA_FLAG = ['--data <folder>', 'the data folder (TILTYARD_DATA)'] as const;

const progress = (line: string) => console.error(line);

/** A full disk or a folder that cannot be written is the operator's to mend, and needs no stack trace. */
const failing = (what: string) => (error: unknown) => {
  throw error instanceof StartError ? error : new StartError(`${what}: ${messageOf(error)}`);
};

export const backupCommand = new Command('backup')
  .description('back the running installation up: database, files, keys and disks')
  .argument('<folder>', 'a new folder for the backup')
  .option(...DATA_FLAG)
  .addHelpText('after', '\nExample:\n  sudo tiltyard backup /srv/backups/before-finals')
  .action(async (folder: string, flags: Record<string, string>) => {
    const data = installedData(flags);
    rerunAsRootIfClosed(data);
    const { takeBackup } = await import('../backup/take.ts');
    const { bytes, ranges, failures } = await takeBackup(data, resolve(folder), progress).catch(
      failing('The backup failed'),
    );
    for (const { range, system, failure } of failures)
      warn(printable(`What "${system}" in "${range}" has written is not in the backup. ${failure}`));
    const size = `${Math.ceil(bytes / MEGABYTE)} MB, ${ranges} ${ranges === 1 ? 'range' : 'ranges'}`;
    say(`Backed up to ${folder} (${size}). It holds every secret of this installation: keep it safe.`);
    if (failures.length > 0) process.exitCode = EXIT.failed;
  });

export const restoreCommand = new Command('restore')
  .description('restore a backup into an empty data folder')
  .argument('<folder>', 'the backup')
  .option(...DATA_FLAG)
  .option('--database-url <url>', 'an empty PostgreSQL database, instead of the embedded one (DATABASE_URL)')
  .option('--check', 'only read the backup through, and tell whether it is whole')
  .addHelpText('after', '\nExample:\n  sudo tiltyard restore /srv/backups/before-finals')
  .action(async (folder: string, flags: { check?: boolean }) => {
    if (flags.check) {
      const { checkBackup } = await import('../backup/folder.ts');
      const { takenAt } = await checkBackup(resolve(folder)).catch(failing('The backup could not be read'));
      return say(`The backup of ${takenAt} is whole.`);
    }
    const { restoreBackup } = await import('../backup/restore.ts');
    const config = readInstalledConfig(flags);
    const { takenAt } = await restoreBackup(resolve(folder), config, progress).catch(
      failing('The restore failed'),
    );
    return say(
      `Restored the backup of ${takenAt} into ${config.data}. Start Tiltyard, and ranges that were on come back.\nAWS and mail stay paused until an operator resumes them in the console.`,
    );
  });
