import type { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { refusedPassword } from '../../../../contract/connect/desktops/endpoints.ts';
import { ApiError } from '../../../../contract/errors.ts';
import type { Provider } from '../../../../engine/provider.ts';
import { connectSsh, runOverSsh, type SshTarget } from '../../../../engine/ssh.ts';
import { join } from '../../../platform/http/tunnel.ts';
import type { Limits } from '../admission.ts';
import { inTime } from '../dial.ts';
import { openCleanPath } from './clean-path.ts';
import { rdpFilters } from './filter.ts';
import { malformed } from './framing.ts';

/** A sign-in that takes longer than this is looked into. */
const USUAL_SIGN_IN_MS = 4000;

/** PAM's own helper, which any local user may ask about their own password. */
const CHECK_PASSWORD = 'cut -d: -f1 /etc/passwd | grep -qxF "$USER" && /sbin/unix_chkpwd "$USER" nonull';
const PAM_AUTH_ERR = 7;

interface Options {
  provider: Pick<Provider, 'dial'>;
  /** As the desktop's user. */
  target: SshTarget;
  password: string;
  limits: Limits;
  signal: AbortSignal;
  onSignedIn?: () => void;
}

/** xrdp draws its refusal on the screen and tells the client nothing, so the system is asked over SSH. */
async function isWrongPassword({ provider, target, password }: Options, signal: AbortSignal) {
  await sleep(USUAL_SIGN_IN_MS, undefined, { signal });
  const question = { command: CHECK_PASSWORD, stdin: `${password}\0`, signal, onOutput() {} };
  return (await runOverSsh(await connectSsh(provider, target), question)) === PAM_AUTH_ERR;
}

/** Shows an RDP server to a client that speaks RDCleanPath, until either leaves. */
export async function relayRdp(client: Duplex, system: Duplex, options: Options) {
  const { target, limits, signal, onSignedIn } = options;
  const settled = new AbortController();
  try {
    const { secured, checksPasswordFirst } = await inTime(
      system,
      openCleanPath(client, system, target.address),
    );
    const filters = rdpFilters(limits, () => {
      settled.abort();
      onSignedIn?.();
    });
    const session = join(client, secured, { signal, ...filters });
    const refused = !checksPasswordFirst && isWrongPassword(options, settled.signal).catch(() => false);
    if (await Promise.race([session, refused]))
      throw new ApiError('system_refused', refusedPassword(target.username ?? ''));
    await session;
  } catch (error) {
    // A field that lies beyond the end of its message.
    throw error instanceof RangeError ? malformed() : error;
  } finally {
    settled.abort();
  }
}
