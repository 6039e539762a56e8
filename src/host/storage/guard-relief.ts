// Systems run on when the daemon ends, so its disk guard has a relief: a shell that waits for that end, and then
// becomes `guard-alone.ts`. The next daemon dismisses it.
import { spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { extname, join } from 'node:path';
import type { Layout } from '../layout.ts';
import { destroyGroup, inGroup } from '../linux/cgroups.ts';

const PROGRAM = join(import.meta.dirname, `guard-alone${extname(import.meta.filename)}`);

export async function postGuardRelief({ label, group, state }: Layout, failed: (error: unknown) => void) {
  const own = `${group}/disk-guard`;
  await destroyGroup(own);
  const waitThenRun = ['sh', '-c', 'read -r _; exec "$@"', 'sh', process.execPath, PROGRAM, label];
  const [program = '', ...args] = inGroup(own, waitThenRun);
  const folder = openSync(state, 'r');
  spawn(program, args, { cwd: '/', detached: true, stdio: ['pipe', 'ignore', 'ignore', folder] }).on(
    'error',
    failed,
  );
  closeSync(folder);
}
