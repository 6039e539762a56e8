// A released version, built from this repository's own history with the dependencies that it had.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { packagePath } from '../../src/os/package-root.ts';
import { scratchFolder } from './scratch.ts';

/** The commits whose data folders, backups and bundles every later version must open. */
export const RELEASES = ['07526a2'];

const BUILD = 'git archive "$1" | tar -x -C "$2" && cd "$2" && node scripts/build.js';

/** The path of its `tiltyard` command. It is kept where the server's account can read it. */
export async function buildRelease(commit: string) {
  const folder = `/var/tmp/tiltyard-release-${commit}`;
  if (!existsSync(folder)) {
    const draft = await scratchFolder('release-draft');
    try {
      await promisify(execFile)('sh', ['-c', BUILD, 'sh', commit, draft], { cwd: packagePath('.') });
      await rename(draft, folder);
    } finally {
      await rm(draft, { recursive: true, force: true });
    }
  }
  return join(folder, 'bin/tiltyard.js');
}
