import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { devNull } from 'node:os';
import { Command } from 'commander';
import { openSshTunnel } from '../../contract/connect/tunnels.ts';
import { StartError } from '../../server/platform/start-error.ts';
import { findRange, findSystem, openRemote } from '../remote.ts';
import { ownCommand } from '../root.ts';
import { carryStdio } from '../tunnel.ts';

const quoted = (word: string) =>
  process.platform === 'win32' ? `"${word}"` : `'${word.replaceAll("'", `'\\''`)}'`;

/** ssh expands `%` in it, and gives it to a shell. */
const proxyCommandOf = (words: string[]) => words.map(quoted).join(' ').replaceAll('%', '%%');

/** SSH ends at the server, which the token was just trusted to. It is the server that checks the system's key. */
const OPTIONS = [
  'StrictHostKeyChecking=no',
  `UserKnownHostsFile=${devNull}`,
  'LogLevel=ERROR',
  'ControlPath=none',
];

export const sshCommand = new Command('ssh')
  .description("sign in to a system as its console's user, through the server's own port")
  .argument('<range>', 'its name or id')
  .argument('<system>', 'its hostname, name or id')
  .argument('[ssh arguments...]', 'options for ssh, and a command')
  .option('--stdio', 'carry SSH on standard input and output, as a ProxyCommand')
  .passThroughOptions()
  .action(async (rangeName: string, systemName: string, rest: string[], { stdio }: { stdio?: boolean }) => {
    const remote = openRemote();
    const range = await findRange(remote, rangeName);
    const [{ VpcId }, { InstanceId, Hostname }] = [range, findSystem(range, systemName)];
    if (stdio) return carryStdio(remote, [openSshTunnel, { VpcId, InstanceId }]);

    const proxy = `ProxyCommand=${proxyCommandOf(ownCommand('ssh', '--stdio', VpcId, InstanceId))}`;
    const options = [proxy, ...OPTIONS].flatMap((option) => ['-o', option]);
    // Under a name of its own, so that the user's settings for a real host called `web` do not follow it here.
    const ssh = spawn('ssh', [...options, `${Hostname}.${VpcId}`, ...rest], { stdio: 'inherit' });
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => ssh.kill(signal));
    const [code] = (await once(ssh, 'exit').catch(() => {
      throw new StartError('Could not run ssh. Install the OpenSSH client.');
    })) as [number | null];
    process.exitCode = code ?? 255;
    return undefined;
  });
