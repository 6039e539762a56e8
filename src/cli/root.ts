import { spawnSync } from 'node:child_process';
import { packagePath } from '../os/package-root.ts';
import { findProgram } from '../os/run.ts';
import { CommandError } from './exit-codes.ts';
import { isInteractive } from './terminal.ts';

export const isRoot = () => process.getuid?.() === 0;

/** This same program, with other arguments. */
export const ownCommand = (...args: string[]) => [process.execPath, packagePath('bin/tiltyard.js'), ...args];

/** Packages are downloaded through these. They may hold a password, so they never go on a command line. */
export const proxySettings = () =>
  Object.fromEntries(
    Object.entries(process.env).filter(([name]) => /^(https?|no)_proxy$/i.test(name)),
  ) as Record<string, string>;

/** What to put before a command so that it runs as root, or nothing if that cannot be had. It may ask for a password. */
export function wayToRoot({ mayAsk = isInteractive() } = {}) {
  if (isRoot()) return [];
  if (!findProgram('sudo')) return undefined;
  const ask = mayAsk ? ['-p', 'Tiltyard runs machines as root. Password for %p: '] : ['-n'];
  if (spawnSync('sudo', [...ask, 'true'], { stdio: mayAsk ? 'inherit' : 'ignore' }).status !== 0)
    return undefined;
  const kept = Object.keys(proxySettings());
  return kept.length > 0 ? ['sudo', '-n', `--preserve-env=${kept.join(',')}`] : ['sudo', '-n'];
}

/** This same command through sudo, with further flags and those of the named variables that are set. */
export function commandAsRoot(variables: string[], flags: string[]) {
  const asRoot = wayToRoot();
  const kept = variables.filter((name) => process.env[name]).map((name) => `--preserve-env=${name}`);
  return asRoot && [...asRoot, ...kept, ...ownCommand(...process.argv.slice(2), ...flags)];
}

/** Ends as that command does. */
export function rerunAsRoot(variables: string[] = [], flags: string[] = []): never {
  const [program, ...args] = commandAsRoot(variables, flags) ?? [];
  if (!program) throw new CommandError('notAllowed', 'This needs root. Run it with sudo.');
  process.exit(spawnSync(program, args, { stdio: 'inherit' }).status ?? 1);
}

/** Runs a command on this terminal, and tells whether it went well. */
export const runVisibly = ([program = '', ...args]: string[]) =>
  spawnSync(program, args, { stdio: ['ignore', 'inherit', 'inherit'] }).status === 0;
