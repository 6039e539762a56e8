import { once } from 'node:events';
import { promisify } from 'node:util';
import type { SFTPWrapper } from 'ssh2';
import { ApiError } from '../../../contract/errors.ts';

/** Each read waits for its answer, so large ones are faster. */
const READ_BYTES = 256 * 1024;

/** Opens it first, so that a refusal can still be the reply. */
export async function readFile(sftp: SFTPWrapper, path: string) {
  // A device would never end, and a pipe might never begin.
  if (!(await promisify(sftp.stat.bind(sftp))(path)).isFile())
    throw new ApiError('invalid_input', `${path} is not an ordinary file`);
  const content = sftp.createReadStream(path, { highWaterMark: READ_BYTES });
  await once(content, 'ready');
  // An error may come after the reader has left.
  content.on('error', () => {});
  sftp.once('close', () => content.destroy(new Error('The system closed the connection')));
  return content;
}
