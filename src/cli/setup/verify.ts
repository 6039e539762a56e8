// Setup is done when the installation answers, not when its units have started.
import { once } from 'node:events';
import { chmod, copyFile } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { get } from 'node:https';
import { isIP } from 'node:net';
import { join } from 'node:path';
import { checkServerIdentity } from 'node:tls';
import { createClient } from '../../contract/client.ts';
import { getSignInOptions } from '../../contract/people/auth/endpoints.ts';
import { labelOf, socketPathOf } from '../../host/protocol.ts';
import { messageOf } from '../../os/errors.ts';
import { waitUntil } from '../../os/wait.ts';
import { callDaemon } from '../../providers/local/daemon-client.ts';
import { setupLinkOf } from '../../server/installation/operator/first-operator.ts';
import { serverFolderOf } from '../../server/platform/data-folder.ts';
import { loadSecrets } from '../../server/platform/secrets.ts';
import { CommandError } from '../exit-codes.ts';
import { upstreamOf } from './https.ts';
import { AUTHORITY, type Unit, UNITS } from './places.ts';
import { textOf } from './survey.ts';
import { journal, stateOf } from './systemd.ts';
import type { Wishes } from './wishes.ts';

/** Migrations run before the server answers. */
const START_LIMIT_MS = 600_000;
const CERTIFICATE_LIMIT_MS = 60_000;
const REQUEST_LIMIT_MS = 10_000;

const CADDY_AUTHORITY = '/var/lib/caddy/.local/share/caddy/pki/authorities/local/root.crt';

/** Waits for one run of the unit. If that ends, the next would most likely end alike. */
async function awaitUnit(unit: Unit, ask: (signal: AbortSignal) => Promise<unknown>) {
  const { invocation } = await stateOf(unit);
  let ended = false;
  const settled = await waitUntil(async () => {
    if (await ask(AbortSignal.timeout(REQUEST_LIMIT_MS)).catch(() => false)) return true;
    const now = await stateOf(unit);
    ended = !now.runningSince || now.invocation !== invocation;
    return ended;
  }, START_LIMIT_MS);
  if (settled && !ended) return;
  const lastWords = await journal(`--unit=${unit}`, '--lines=15');
  throw new CommandError(
    'failed',
    `${unit} does not answer. Mend the cause, and run setup again. Its log ends:\n${lastWords}`,
  );
}

/** Gives the link that creates the first account, if there is no account yet. */
export async function awaitServices({ config }: Wishes) {
  await awaitUnit(UNITS.daemon, (signal) =>
    callDaemon(socketPathOf(labelOf(config.data)), 'headroom', {}, { signal }),
  );
  const server = `http://${upstreamOf(config)}`;
  await awaitUnit(UNITS.server, async (signal) => (await fetch(`${server}/healthz`, { signal })).ok);
  if (!(await createClient({ baseUrl: server })(getSignInOptions, {})).setupRequired) return undefined;
  return setupLinkOf(await loadSecrets(join(serverFolderOf(config.data), 'secret.key')), config.url);
}

/** Asks Caddy on this machine, so it tells nothing of DNS or the firewall. Gives the reason if it does not work. */
export async function httpsFault({ https }: Wishes) {
  if (https.kind === 'proxy') return undefined;
  const { hostname } = new URL(https.url);
  let fault: string | undefined;

  async function ask() {
    const request = get({
      host: '127.0.0.1',
      path: '/healthz',
      headers: { host: hostname },
      servername: isIP(hostname) ? '' : hostname,
      ca: https.kind === 'local' ? textOf(CADDY_AUTHORITY) : undefined,
      checkServerIdentity: (_host, certificate) => checkServerIdentity(hostname, certificate),
      // The operator's certificate was checked before it was copied, and its authority may be one that only their browsers know.
      rejectUnauthorized: https.kind !== 'files',
      signal: AbortSignal.timeout(REQUEST_LIMIT_MS),
      agent: false,
    });
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    response.resume();
    return response.statusCode === 200 ? undefined : `Caddy answered ${response.statusCode}`;
  }
  await waitUntil(async () => (fault = await ask().catch(messageOf)) === undefined, CERTIFICATE_LIMIT_MS);

  if (https.kind === 'local' && !fault) {
    await copyFile(CADDY_AUTHORITY, AUTHORITY);
    await chmod(AUTHORITY, 0o644);
  }
  return fault;
}
