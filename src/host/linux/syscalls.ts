// The system calls that Node lacks. Debian 12's own tools cannot make idmapped mounts, and a call
// costs microseconds where a program costs milliseconds.
import { getSystemErrorName } from 'node:util';
import koffi from 'koffi';
import pLimit from 'p-limit';

const libc = koffi.load(process.platform === 'darwin' ? 'libSystem.dylib' : 'libc.so.6');

/** Shaped like Node's own system errors, with the name in `code`. */
function checked(name: string, result: number) {
  if (result >= 0) return result;
  const code = getSystemErrorName(-koffi.errno());
  throw Object.assign(new Error(`${name} failed: ${code}`), { code });
}

/** Looked up on first use, so that this file loads on systems that could never host. */
function lazily(prototype: string) {
  let found: ReturnType<typeof libc.func> | undefined;
  return () => (found ??= libc.func(prototype));
}

function direct<Args extends unknown[]>(name: string, prototype: string) {
  const find = lazily(prototype);
  return (...args: Args) => checked(name, Number(find()(...args)));
}

/** koffi refuses more than 256 calls at once, and a hundred ranges have more mounts than that. */
const inPool = pLimit(64);

/** For calls that can wait on a disk. They run in the thread pool. */
function pooled<Args extends unknown[]>(name: string, prototype: string) {
  const find = lazily(prototype);
  return (...args: Args) =>
    inPool(
      () =>
        new Promise<number>((resolve, reject) => {
          find().async(...args, (error: Error | null, result: number) => {
            try {
              if (error) throw error;
              resolve(checked(name, Number(result)));
            } catch (failure) {
              reject(failure);
            }
          });
        }),
    );
}

export const unshare = direct<[flags: number]>('unshare', 'int unshare(int)');
export const setns = direct<[fd: number, type: number]>('setns', 'int setns(int, int)');
export const socket = direct<[family: number, type: number, protocol: number]>(
  'socket',
  'int socket(int, int, int)',
);
export const setsockopt = direct<
  [fd: number, level: number, option: number, value: Int32Array, size: number]
>('setsockopt', 'int setsockopt(int, int, int, const void *, unsigned int)');
export const flock = direct<[fd: number, operation: number]>('flock', 'int flock(int, int)');
export const syncfs = pooled<[fd: number]>('syncfs', 'int syncfs(int)');

type MountArgs = [
  source: string | null,
  target: string,
  type: string | null,
  flags: number,
  data: string | null,
];
const MOUNT = 'int mount(const char *, const char *, const char *, unsigned long, const char *)';
export const mount = pooled<MountArgs>('mount', MOUNT);
/** On this thread, for a source that names this thread. */
export const mountHere = direct<MountArgs>('mount', MOUNT);
export const umount = pooled<[target: string, flags: number]>('umount', 'int umount2(const char *, int)');

export const ioctl = pooled<[fd: number, request: number, argument: Buffer | null]>(
  'ioctl',
  'int ioctl(int, unsigned long, void *)',
);

/** On this thread, for one that returns at once. */
export const ioctlHere = direct<[fd: number, request: number, argument: Buffer]>(
  'ioctl',
  'int ioctl(int, unsigned long, void *)',
);

// Paths and names that need not be text are buffers that end in a zero byte.
export const llistxattr = direct<[path: Buffer, list: Buffer, size: number]>(
  'llistxattr',
  'long llistxattr(const void *, void *, size_t)',
);
export const lgetxattr = direct<[path: Buffer, name: Buffer, value: Buffer, size: number]>(
  'lgetxattr',
  'long lgetxattr(const void *, const void *, void *, size_t)',
);
export const lsetxattr = direct<[path: Buffer, name: Buffer, value: Buffer, size: number, flags: number]>(
  'lsetxattr',
  'int lsetxattr(const void *, const void *, const void *, size_t, int)',
);
export const mknod = direct<[path: Buffer, mode: number, device: bigint]>(
  'mknod',
  'int mknod(const void *, unsigned int, uint64_t)',
);
export const utimensat = direct<[fd: number, path: Buffer, times: BigInt64Array, flags: number]>(
  'utimensat',
  'int utimensat(int, const void *, const void *, int)',
);
export const lseek = direct<[fd: number, offset: number, whence: number]>(
  'lseek',
  'long lseek(int, long, int)',
);
export const sendfile = pooled<[to: number, from: number, offset: null, length: number]>(
  'sendfile',
  'long sendfile(int, int, void *, size_t)',
);

// glibc wraps these three only from 2.36 on. Their numbers are the same on every architecture.
export const openTree = direct<[number: 428, fd: number, path: string, flags: number]>(
  'open_tree',
  'long syscall(long, int, const char *, unsigned int)',
).bind(null, 428);
export const moveMount = direct<
  [number: 429, from: number, fromPath: string, to: number, toPath: string, flags: number]
>('move_mount', 'long syscall(long, int, const char *, int, const char *, unsigned int)').bind(null, 429);
export const mountSetattr = direct<
  [number: 442, fd: number, path: string, flags: number, attr: Buffer, size: number]
>('mount_setattr', 'long syscall(long, int, const char *, unsigned int, const void *, size_t)').bind(
  null,
  442,
);
