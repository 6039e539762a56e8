// The server's account must reach its code and its data, also where they lie in a closed home folder, and must not be
// able to change the code, which the root daemon runs too. Where the folders' own modes do not give that, the server
// gets a private view of the file system, in which each such folder holds only what the server needs.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { openSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import koffi from 'koffi';
import { mountsBelow } from '../host/linux/mounts.ts';
import { RUN_ROOT } from '../host/protocol.ts';
import { packagePath } from '../os/package-root.ts';
import { run } from '../os/run.ts';

const OTHERS = { enter: 0o001, write: 0o002, sticky: 0o1000 };

/** The working folder stays the covered one, so what lies in it can still be named. */
const COVER = `set -e
cover=$1; shift; cd "$cover"
mount -t tmpfs -o mode=755 tiltyard "$cover"
umask 022
while [ $# -gt 0 ]; do
  if [ -d "./$2" ]; then mkdir -p "$cover/$2"; else mkdir -p "$(dirname "$cover/$2")"; : >"$cover/$2"; fi
  mount --no-canonicalize --bind -o "$1" "./$2" "$cover/$2"
  shift 2
done`;

/** What the server and the daemon load. An installed package may find its dependencies beside it. */
function codePaths() {
  const installedIn = /^.*?\/node_modules(?=\/)/.exec(packagePath('.'))?.[0];
  if (installedIn) return [installedIn];
  const { files } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as { files: string[] };
  return ['package.json', 'node_modules', ...files].map(packagePath);
}

/** From the top down, without the root. */
const foldersAbove = (path: string): string[] =>
  dirname(path) === '/' ? [] : [...foldersAbove(dirname(path)), dirname(path)];

const isWithin = (folder: string, path: string) => `${path}/`.startsWith(`${folder}/`);

const isClosed = (folder: string) => (statSync(folder).mode & OTHERS.enter) === 0;

function canReplaceEntries(folder: string, uid: number) {
  const stats = statSync(folder);
  return stats.uid === uid || (stats.mode & (OTHERS.write | OTHERS.sticky)) === OTHERS.write;
}

async function foldersToCover(code: string[], serverFolder: string, uid: number) {
  const unfit = ['(', '!', '-perm', '-o=r', '-o', '-perm', '-o=w', '-o', '-uid', String(uid), ')'];
  const hasUnfitFile = await run(['find', '-H', ...code, '!', '-type', 'l', ...unfit, '-print', '-quit']);
  if (hasUnfitFile) await run(['chmod', '--recursive', 'o=rX', ...code]);
  const folders = new Set([
    ...[...code, serverFolder].flatMap(foldersAbove).filter(isClosed),
    ...code.flatMap(foldersAbove).filter((folder) => canReplaceEntries(folder, uid)),
    ...(hasUnfitFile ? code.slice(0, 1).map(dirname) : []),
  ]);
  return [...folders].filter((folder) => !foldersAbove(folder).some((above) => folders.has(above)));
}

/**
 * Makes the view, if one is needed, and gives what enters it. A process with threads cannot join a mount namespace,
 * but it can take that namespace's root for its own.
 */
export async function prepareServerView(serverFolder: string, uid: number) {
  const [code, folder] = [codePaths(), realpathSync(serverFolder)];
  const covers = await foldersToCover(code, folder, uid);
  if (covers.length === 0) return () => {};

  const holder = spawn('unshare', ['--mount', 'sh', '-c', 'echo; read _'], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  try {
    await Promise.race([once(holder.stdout, 'data'), once(holder, 'exit')]);
    // This stays open for as long as the server runs, and keeps the namespace alive.
    const namespace = openSync(`/proc/${holder.pid}/ns/mnt`, 'r');
    const inside = ['nsenter', `--mount=/proc/${process.pid}/fd/${namespace}`];
    // Its copies of the mounts of running systems would keep their disks busy.
    await run([...inside, 'xargs', '--null', '--no-run-if-empty', 'umount', '--lazy', '--no-canonicalize'], {
      input: mountsBelow(RUN_ROOT, holder.pid).join('\0'),
    });
    for (const cover of covers) {
      const binds = [...code, folder]
        .filter((path) => isWithin(cover, path))
        .flatMap((path) => [path === folder ? 'rw' : 'ro', relative(cover, path)]);
      await run([...inside, 'sh', '-c', COVER, 'sh', cover, ...binds]);
    }
    const root = openSync(`/proc/${holder.pid}/root`, 'r');
    return () => {
      const chroot = koffi.load('libc.so.6').func('int chroot(const char *path)');
      if (chroot(`/proc/self/fd/${root}`) !== 0) throw new Error(`chroot failed with ${koffi.errno()}`);
    };
  } finally {
    holder.stdin.end();
  }
}
