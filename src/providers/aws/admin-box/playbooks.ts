import { PassThrough } from 'node:stream';
import { MINUTE_MS } from '../../../contract/units.ts';
import type { PlaybookJob } from '../../../engine/provider.ts';
import { quotedForShell } from '../../../engine/scripts.ts';
import { UnreachableError } from '../../../engine/ssh.ts';
import { relayPlaybookOutput } from '../../../os/playbook-output.ts';
import type { Site } from '../site.ts';
import { connectToAdminBox, runOnAdminBox } from './access.ts';

/** A playbook can run anything on its controller. This account reads no key there, and reaches only systems' SSH. */
const AS_PLAYBOOK = 'setpriv --reuid=playbook --regid=playbook --clear-groups --no-new-privs --reset-env';

export async function runPlaybook(site: Site, { command, input, timeLimitSeconds }: PlaybookJob) {
  await runOnAdminBox(site, 'ansible.sh');
  const client = await connectToAdminBox(site);
  const signal = AbortSignal.any([site.signal, AbortSignal.timeout(timeLimitSeconds * 1000 + MINUTE_MS)]);
  const finished = new AbortController();

  return new Promise<{ exitCode: number }>((resolve, reject) => {
    signal.throwIfAborted();
    signal.addEventListener('abort', () => reject(signal.reason), { signal: finished.signal });
    const lost = () => reject(new UnreachableError('The connection to the Admin Box was lost'));
    client.on('close', lost);
    client.exec(
      `cd / && exec ${AS_PLAYBOOK} ${command.map(quotedForShell).join(' ')} 2>&1`,
      (error, channel) => {
        if (error) return lost();
        // Reading the channel itself to its end would close it, perhaps before the exit code has come.
        const relayed = relayPlaybookOutput(channel.pipe(new PassThrough()), site.log).catch(reject);
        channel.on('close', (code?: number | null) => {
          if (typeof code === 'number') void relayed.then(() => resolve({ exitCode: code }));
          else lost();
        });
        channel.write(input);
      },
    );
  }).finally(() => {
    finished.abort();
    // That closes the job's standard input, which ends it.
    client.end();
  });
}
