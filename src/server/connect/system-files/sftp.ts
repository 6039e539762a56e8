import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { FastifyReply } from 'fastify';
import ssh2, { type SFTPWrapper } from 'ssh2';
import { ApiError } from '../../../contract/errors.ts';
import { type listSystemFiles, TRANSFER_DISABLED } from '../../../contract/ranges/systems/files.ts';
import type { Call } from '../../platform/http/routes.ts';
import { consoleEntryOf } from '../../ranges/model/credentials.ts';
import type { RangeServices } from '../../ranges/services.ts';
import { connectToSystem } from '../../ranges/systems/reach.ts';

const { NO_SUCH_FILE, PERMISSION_DENIED, EOF } = ssh2.utils.sftp.STATUS_CODE;

/** Once the caller has left, how long an upload has to remove what it began. */
const TIDY_UP_MS = 3000;

const statusOf = (error: unknown) => (error as { code?: unknown }).code;
export const isEndOfFolder = (error: unknown) => statusOf(error) === EOF;

/** SFTP's few status codes, in words about one path. */
function explain(error: unknown, path: string) {
  if (error instanceof ApiError) return error;
  if (statusOf(error) === NO_SUCH_FILE) return new ApiError('not_found', `${path} is not in the system`);
  if (statusOf(error) === PERMISSION_DENIED)
    return new ApiError('system_refused', `The system denies the console's user access to ${path}`);
  if (typeof statusOf(error) === 'number')
    return new ApiError('system_refused', `The system could not do that with ${path}. Its disk may be full`);
  return new ApiError('system_unreachable', 'The transfer was cut off');
}

export function assertTransferAllowed({ system }: Pick<Call<typeof listSystemFiles>, 'system'>) {
  if (consoleEntryOf(system.credentials).disableFileTransfer)
    throw new ApiError('forbidden', TRANSFER_DISABLED);
}

/** Runs `work` on an SFTP session as the console's user. The session ends with the reply, or soon after its caller leaves. */
export async function withSftp<Result>(
  services: RangeServices,
  { range, system }: Pick<Call<typeof listSystemFiles>, 'range' | 'system'>,
  { path, reply }: { path: string; reply: FastifyReply },
  work: (sftp: SFTPWrapper) => Promise<Result>,
) {
  const replied = new Promise<void>((resolve) => {
    if (reply.raw.destroyed) resolve();
    else reply.raw.once('close', resolve);
  });
  const client = await connectToSystem(services, range, system.id);
  // A request that is made after the connection has gone is never answered.
  const lost = new Promise<never>((_resolve, reject) => {
    client.once('close', () => reject(new Error('Closed')));
    // A system that never answers would otherwise keep the connection, and its range on, for good.
    void replied.then(() => sleep(TIDY_UP_MS, new Error('Abandoned'), { ref: false })).then(reject);
  });
  const working = promisify(client.sftp.bind(client))().then(work, () => {
    throw new ApiError('system_unreachable', 'The system does not offer SFTP');
  });
  try {
    return await Promise.race([working, lost]);
  } catch (error) {
    throw explain(error, path);
  } finally {
    void replied.then(() => client.end());
  }
}
