import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { unpackBackup } from '../../host/backup/unpack.ts';
import { allPassed } from '../../host/checks.ts';
import { cleanHost, runDaemon } from '../../host/daemon.ts';
import { runFolderOf } from '../../host/layout.ts';
import { labelOf } from '../../host/protocol.ts';
import { messageOf } from '../../os/errors.ts';
import { run } from '../../os/run.ts';
import { readConfig } from '../../server/platform/config.ts';
import { assertKnownFormat } from '../../server/platform/data-folder.ts';
import { StartError } from '../../server/platform/start-error.ts';
import { withExamples } from '../examples.ts';
import { hostFolderOf, hostsIn } from '../host-folders.ts';
import { installedData } from '../installed.ts';
import { CANNOT_START, prepareHost } from '../local-host.ts';
import { isRoot, ownCommand, runVisibly, wayToRoot } from '../root.ts';
import { confirm, isInteractive, say } from '../terminal.ts';
import { printChecks } from '../welcome.ts';

const DATA_FLAG = ['--data <folder>', 'the data folder (TILTYARD_DATA)'] as const;

export const hostCommand = new Command('host').description(
  "this machine's part: its daemon, packages and running ranges",
);

hostCommand
  .command('install')
  .description('install the packages that hosting needs')
  .option(...DATA_FLAG)
  .action(async (flags: { data?: string }) => {
    const checks = await prepareHost(readConfig(flags).data);
    printChecks(checks.filter(({ Status }) => Status !== 'ok'));
    process.exitCode = allPassed(checks) ? 0 : 1;
  });

hostCommand
  .command('run')
  .description('run the root daemon; `serve` does this by itself')
  .option(...DATA_FLAG)
  .option('--cache <folder>', 'folder for built images (TILTYARD_CACHE)')
  .option('--server-uid <uid>', 'the account that may call it, besides root', '0')
  .option('--server-user <name>', 'the same, by its name')
  .option('--attached', 'end when standard input does')
  .action(
    async (flags: {
      data?: string;
      cache?: string;
      serverUid: string;
      serverUser?: string;
      attached?: boolean;
    }) => {
      // Through `exit`, which thaws any system that is being saved.
      for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(1));
      if (flags.attached) process.stdin.on('end', () => process.exit(0)).resume();
      try {
        if (!isRoot()) throw new Error('The host daemon must run as root');
        const { data, cache } = readConfig(flags);
        await assertKnownFormat(data);
        await runDaemon({
          data,
          cache,
          serverUid: Number(
            flags.serverUser ? await run(['id', '--user', '--', flags.serverUser]) : flags.serverUid,
          ),
          tell: (line) => console.error(line),
        });
      } catch (error) {
        console.error(messageOf(error));
        process.exit(CANNOT_START);
      }
    },
  );

hostCommand
  .command('restore', { hidden: true })
  .description("root's part of `tiltyard restore`")
  .argument('<archive>')
  .option(...DATA_FLAG)
  .action((archive: string, flags: { data?: string }) =>
    unpackBackup(readConfig(flags).data, archive, (line) => console.error(line)).catch((error: unknown) =>
      Promise.reject(new StartError(messageOf(error))),
    ),
  );

hostCommand
  .command('clean')
  .description('end everything that an installation has running on this machine; its disks and data stay')
  .option(...DATA_FLAG)
  .option('--shut-down', 'let each system shut down first')
  .option('-y, --yes', 'do not ask')
  .action(async (flags: { data?: string; shutDown?: boolean; yes?: boolean }) => {
    const data = installedData(flags);
    // Only root can tell whether a folder with disks has left systems running where it was before a move.
    if (![runFolderOf(labelOf(data)), join(data, 'host')].some(existsSync))
      return say(`The installation in ${data} has nothing running.`);
    const question = `End every machine and network of the installation in ${data}?`;
    if (!flags.yes && isInteractive() && !(await confirm(question, false))) return undefined;

    if (isRoot()) {
      let ranges = 0;
      for (const host of hostsIn(data)) {
        const cleaned = await cleanHost(hostFolderOf(data, host), flags).catch((error: unknown) =>
          Promise.reject(new StartError(messageOf(error))),
        );
        ranges += cleaned.ranges;
      }
      return say(
        `Removed ${ranges} ${ranges === 1 ? 'range' : 'ranges'} from this machine. Ranges that were on come back at the next start.`,
      );
    }
    const asRoot = wayToRoot();
    if (!asRoot) throw new StartError('This needs root. Run it with sudo.');
    const again = ownCommand(
      'host',
      'clean',
      '--yes',
      '--data',
      data,
      ...(flags.shutDown ? ['--shut-down'] : []),
    );
    process.exitCode = runVisibly([...asRoot, ...again]) ? 0 : 1;
    return undefined;
  });

withExamples(hostCommand, 'host install', 'host clean --yes');
