// Each host on this machine has a daemon and a folder of its own. That of `local` is the data folder itself.
import { join } from 'node:path';
import { DEFAULT_HOST } from '../contract/hosts/hosting.ts';
import { namesIn } from '../host/layout.ts';

export const hostFolderOf = (data: string, host: string) =>
  host === DEFAULT_HOST ? data : join(data, 'hosts', host);

/** All that the installation has ever started, whether or not the settings still name them. */
export const hostsIn = (data: string) => [DEFAULT_HOST, ...namesIn(join(data, 'hosts'))];
