import { Command, Option } from 'commander';
import { readConfig, settings } from '../../server/platform/config.ts';
import { withExamples } from '../examples.ts';
import { CommandError } from '../exit-codes.ts';
import { settingsFor } from '../installed.ts';
import { UNITS } from '../setup/places.ts';
import { followStarter, makeFolders, serveThroughSudo } from '../through-sudo.ts';

const flagOf = (name: string) => `--${name.replaceAll(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

export const serveCommand = new Command('serve')
  .description('run the console, the API and, where this machine can host, its ranges')
  .addOption(new Option('--service', 'run under the units of `tiltyard setup`').hideHelp())
  .addOption(new Option('--attached', 'end with the command that started this through sudo').hideHelp())
  .action(async (flags: { service?: boolean; attached?: boolean }) => {
    const config = readConfig(flags);
    // Without its settings, it would open the database that the trial left, and undo what has happened since.
    if (!flags.service && settingsFor(config.data))
      throw new CommandError(
        'conflict',
        `${config.data} belongs to a service. Start it with: systemctl start ${UNITS.server}`,
      );
    if (!flags.service) {
      makeFolders(config);
      if (await serveThroughSudo(config)) return;
    }
    if (flags.attached) followStarter();
    // Loaded only here: the root daemon is this same program, and should hold none of the server.
    const { serve, serveAsService } = await import('../serve.ts');
    await (flags.service ? serveAsService : serve)(config);
  });

for (const [name, { env, help }] of Object.entries(settings))
  serveCommand.option(`${flagOf(name)} <value>`, `${help} (${env})`);

withExamples(serveCommand, 'serve', 'serve --port 8080 --url https://range.example.org');
