import { listRanges, setPower } from '../../contract/ranges/lifecycle/endpoints.ts';
import { execCommand as exec } from '../../contract/ranges/systems/endpoints.ts';
import { allPages, clientCommand, type Output, report, table } from '../client-command.ts';
import { follow, NO_WAIT } from '../follow.ts';
import { findRange, findSystem, openRemote } from '../remote.ts';
import { printable, warn } from '../terminal.ts';

export const lsCommand = clientCommand(
  'ls',
  "list your ranges, or one range's systems",
  'ls',
  'ls "Class 4B" --json',
)
  .argument('[range]', 'its name or id')
  .action(async (given: string | undefined, flags: Output) => {
    const remote = openRemote();
    if (given) {
      const range = await findRange(remote, given);
      const systems = table(
        range.Systems,
        {
          hostname: (system) => system.Hostname,
          state: (system) => system.State,
          address: (system) => system.NetworkInterfaces.map(({ IpAddress }) => IpAddress).join(', '),
          image: (system) => system.OS,
          type: (system) => system.Type,
          id: (system) => system.InstanceId,
        },
        'It has no system that you may open.',
      );
      return report(flags, range, systems);
    }
    const labs = await allPages(
      (paging) => remote.call(listRanges, paging),
      (reply) => reply.labs,
    );
    const ranges = table(
      labs,
      {
        name: (range) => range.Name,
        state: (range) => range.State,
        systems: (range) => range.SystemCount,
        network: (range) => range.VpcCidr,
        host: (range) => range.Host,
        id: (range) => range.VpcId,
      },
      'You have no ranges yet. Launch one with `tiltyard up FILE`.',
    );
    return report(flags, { labs }, ranges);
  });

const powerCommand = (name: string, Power: 'on' | 'off' | 'reboot', done: string) =>
  clientCommand(
    name,
    `${name} a range, or some of its systems`,
    `${name} "Class 4B"`,
    `${name} "Class 4B" web files`,
  )
    .argument('<range>', 'its name or id')
    .argument('[systems...]', 'by hostname, name or id')
    .option(...NO_WAIT)
    .action(async (given: string, names: string[], flags: Output & { wait: boolean }) => {
      const remote = openRemote();
      const range = await findRange(remote, given);
      const InstanceIds =
        names.length > 0 ? names.map((each) => findSystem(range, each).InstanceId) : undefined;
      const started = await remote.call(setPower, { VpcId: range.VpcId, Power, InstanceIds });
      await follow(remote, started, flags);
      report(
        flags,
        started,
        `${flags.wait ? done : `Asked to ${name}`} ${printable(names.join(', ') || range.Name)}.`,
      );
    });

export const powerCommands = [
  powerCommand('start', 'on', 'Started'),
  powerCommand('stop', 'off', 'Stopped'),
  powerCommand('reboot', 'reboot', 'Rebooted'),
];

const quoted = (word: string) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

export const execCommand = clientCommand(
  'exec',
  "run a command in a system, and end with that command's exit code",
  'exec "Class 4B" web systemctl is-active nginx',
  `exec "Class 4B" web 'ps aux | grep sshd'      # one argument goes to the shell as it is`,
  'exec --json "Class 4B" web id',
)
  .argument('<range>', 'its name or id')
  .argument('<system>', 'its hostname, name or id')
  .argument('<command...>', 'with its arguments')
  .option('--timeout <seconds>', 'end it after this long', Number, 120)
  .passThroughOptions()
  .action(async (given: string, system: string, rest: string[], flags: Output & { timeout: number }) => {
    const remote = openRemote();
    const range = await findRange(remote, given);
    const words = rest[0] === '--' ? rest.slice(1) : rest;
    const result = await remote.call(exec, {
      VpcId: range.VpcId,
      InstanceId: findSystem(range, system).InstanceId,
      Command: words.length === 1 ? words.join('') : words.map(quoted).join(' '),
      Timeout: flags.timeout,
    });
    process.exitCode = result.ExitCode;
    if (flags.json) return report(flags, result, '');
    process.stdout.write(result.Stdout);
    process.stderr.write(result.Stderr);
    if (result.Truncated) warn('Output beyond 1 MiB was dropped. `tiltyard ssh` has no such limit.');
    return result.TimedOut ? warn(`It was ended after ${flags.timeout} seconds.`) : undefined;
  });
