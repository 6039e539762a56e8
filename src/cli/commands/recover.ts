import { access, constants } from 'node:fs/promises';
import { join } from 'node:path';
import { Command } from 'commander';
import { email as emailField } from '../../contract/people/auth/endpoints.ts';
import { RECOVERY_MINUTES, recoveryLink } from '../../server/people/auth/recovery.ts';
import { serverFolderOf } from '../../server/platform/data-folder.ts';
import { loadSecrets } from '../../server/platform/secrets.ts';
import { StartError } from '../../server/platform/start-error.ts';
import { withExamples } from '../examples.ts';
import { readInstalledConfig } from '../installed.ts';
import { say } from '../terminal.ts';
import { rerunAsRootIfClosed } from '../through-sudo.ts';

export const recoverCommand = new Command('recover')
  .description('print a one-time link that lets a locked-out operator back in')
  .argument('[email]', "recover this account, whoever's it is, instead of an operator's")
  .option('--data <folder>', 'the data folder (TILTYARD_DATA)')
  .option('--url <address>', 'the address that users type (TILTYARD_URL)')
  .action(async (typed: string | undefined, flags: Record<string, string>) => {
    const email = emailField.optional().safeParse(typed);
    if (!email.success) throw new StartError(`${typed} is not an email address.`);

    const { data, url } = readInstalledConfig(flags);
    rerunAsRootIfClosed(data);
    const keyFile = join(serverFolderOf(data), 'secret.key');
    await access(keyFile, constants.R_OK).catch(() => {
      throw new StartError(
        `Cannot read ${keyFile}. Run this with the server's TILTYARD_DATA, as its account or as root.`,
      );
    });

    say(`Open this link within ${RECOVERY_MINUTES} minutes, with the server running. It works once.\n`);
    say(recoveryLink(await loadSecrets(keyFile), url, new Date(), email.data));
  });

withExamples(recoverCommand, 'recover', 'recover ada@example.org');
