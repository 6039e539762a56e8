// What `tiltyard serve` tells the person who started it.
import { userInfo } from 'node:os';
import type { HostCheck } from '../contract/hosts/hosting.ts';
import { isLoopback } from '../contract/ranges/network/addresses.ts';
import type { Provider } from '../engine/provider.ts';
import type { Config } from '../server/platform/config.ts';
import { say, styled } from './terminal.ts';

/** A link to loopback leads nowhere from the machine that someone has signed in from, without a tunnel. */
export function tunnelCommand({ host, port, url }: Config, environment: NodeJS.ProcessEnv, user: string) {
  const [, , address, sshPort] = environment.SSH_CONNECTION?.split(' ') ?? [];
  const link = new URL(url);
  if (!address || !isLoopback(link.hostname.replaceAll(/[[\]]/g, ''))) return undefined;
  const target = isLoopback(host) ? link.hostname : '127.0.0.1';
  const forwarded = link.port || port;
  return `ssh -L ${forwarded}:${target}:${forwarded}${sshPort === '22' ? '' : ` -p ${sshPort}`} ${user}@${address}`;
}

export const startedBy = () => process.env.SUDO_USER ?? userInfo().username;

const MARKS = { ok: styled('green', '✓'), warning: styled('yellow', '!'), failed: styled('red', '✗') };

export function printChecks(checks: HostCheck[]) {
  for (const { Name, Status, Detail, Mend } of checks) {
    say(`  ${MARKS[Status]} ${Name.padEnd(18)}${Detail}`);
    if (Mend) say(`    ${''.padEnd(18)}${styled('dim', 'Mend:')} ${Mend}`);
  }
}

export function printWelcome(
  config: Config,
  { setupLink, offerDemo }: { setupLink: string | undefined; offerDemo: boolean },
  user: string,
  provider: Provider,
) {
  say(
    `\n${styled('bold', 'Tiltyard is up.')} ${setupLink ? 'Create your account with this one-time link:' : 'Open the console:'}`,
  );
  say(`\n  ${styled('cyan', setupLink ?? config.url)}\n`);

  if (offerDemo) say('To try an exercise, start the demo event under Events > Manage Events.\n');

  const tunnel = tunnelCommand(config, process.env, user);
  if (tunnel)
    say(`You are here over SSH. For the link to work, run this on your own machine:\n\n  ${tunnel}\n`);

  const { ready, checks } = provider.status();
  if (!ready) say('This machine cannot host ranges:');
  printChecks(checks.filter(({ Status }) => Status !== 'ok'));
  say(styled('dim', `Data is in ${config.data}. Ctrl-C stops the server, and ranges run on.`));
}

const PLAIN_PROGRESS_MS = 10_000;

/** One line that is rewritten on a terminal, and a line now and then in a log. */
export function followImageBuilds(provider: Provider) {
  const building = new Set<string>();
  let lastPlain = 0;

  function show() {
    const rewrite = process.stdout.isTTY ? '\r\x1b[K' : '';
    for (const { Id, Pending, Failure } of provider.images()) {
      if (Pending) building.add(Id);
      else if (building.delete(Id)) {
        const outcome = Failure ? `did not build: ${Failure}` : 'is ready';
        say(`${rewrite}${Failure ? MARKS.failed : MARKS.ok} The image ${Id} ${outcome}`);
      }
    }

    const current = provider.images().find(({ Pending }) => Pending);
    if (!current) return;
    const line = `Building the image ${current.Id}: ${current.Progress}`;
    if (rewrite) process.stdout.write(rewrite + line.slice(0, (process.stdout.columns || 80) - 1));
    else if (Date.now() - lastPlain > PLAIN_PROGRESS_MS) {
      lastPlain = Date.now();
      say(line);
    }
  }

  provider.subscribe((event) => event.type === 'hosting' && show());
  show();
}
