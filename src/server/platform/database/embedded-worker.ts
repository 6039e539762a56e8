// PGlite blocks its thread while it works, so it gets one of its own.
// This worker speaks PostgreSQL's wire protocol to the server: one batch of bytes in, one out.
import { closeSync, fdatasyncSync, fsyncSync, openSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { PGlite } from '@electric-sql/pglite';
import { NodeFS } from '@electric-sql/pglite/nodefs';
import type { WorkerSettings } from './embedded.ts';

/** The parts of Emscripten's file system that are patched below. PGlite's version is pinned for their sake. */
interface NodeBackend {
  realPath(node: unknown): string;
  stream_ops: { fsync?: (stream: { nfd?: number; node: unknown }) => number };
}

const { folder, syncCount } = workerData as WorkerSettings;

/** As shipped, PGlite's fsync does nothing, and a power cut would lose acknowledged commits. */
class SyncingFiles extends NodeFS {
  override async init(...args: Parameters<NodeFS['init']>) {
    const { emscriptenOpts } = await super.init(...args);
    const addSync = (module: unknown) => {
      const backend = (module as { NODEFS: NodeBackend }).NODEFS;
      backend.stream_ops.fsync = (stream) => {
        if (stream.nfd === undefined) {
          const directory = openSync(backend.realPath(stream.node), 'r');
          fsyncSync(directory);
          closeSync(directory);
        } else {
          fdatasyncSync(stream.nfd);
        }
        Atomics.add(syncCount, 0, 1);
        return 0;
      };
    };
    return { emscriptenOpts: { ...emscriptenOpts, preRun: [...(emscriptenOpts.preRun ?? []), addSync] } };
  }
}

const NEVER_SYNC = '-F';

const database = await PGlite.create({
  fs: new SyncingFiles(folder),
  startParams: [
    ...PGlite.defaultStartParams.filter((word) => word !== NEVER_SYNC),
    '-c',
    'wal_sync_method=fsync',
  ],
});

/** What PostgreSQL's loop throws to report an ordinary error. */
const ERROR_STATUS = 100;

// After a panic, such as on a full disk, PGlite swallows the abort and then spins for ever. The thread ends instead.
const { Module: engine } = database;
const runLoopOnce = engine['_PostgresMainLoopOnce'];
engine['_PostgresMainLoopOnce'] = () => {
  try {
    runLoopOnce();
  } catch (error) {
    if ((error as { status?: number }).status !== ERROR_STATUS) process.exit(1);
    throw error;
  }
};

/** PGlite's other raw calls also parse each row, and keep it for as long as the database is open. */
async function answer(batch: Uint8Array) {
  const parts: Buffer[] = [];
  // Each part is a view of memory that PGlite reuses.
  const onRawData = (part: Uint8Array) => void parts.push(Buffer.from(part));
  await database.execProtocolRawStream(batch, { syncToFs: false, onRawData });
  // Posting a view of Node's shared pool would copy all of the pool.
  const reply = new Uint8Array(Buffer.concat(parts));
  parentPort?.postMessage(reply, [reply.buffer]);
}

parentPort?.on('message', (message: Uint8Array | 'close') => {
  if (message === 'close') {
    void database.close().then(() => parentPort?.close());
    return;
  }
  void answer(message);
});
parentPort?.postMessage('ready');
