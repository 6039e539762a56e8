import { mkdir } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { Duplex } from 'node:stream';
import { Worker } from 'node:worker_threads';
import pg from 'pg';

export interface WorkerSettings {
  folder: string;
  /** How many times the worker has synced a file, which is how a test knows that commits are durable. */
  syncCount: Int32Array;
}

/** What the `pg` client sends as it leaves. Passed on, it would shut the only backend down. */
const TERMINATE = Buffer.from([0x58, 0, 0, 0, 4]);

/** Stands in for the socket of the `pg` client, so that both databases are used through one driver. */
class WorkerSocket extends Duplex {
  readonly #running: () => Promise<Worker>;
  #worker: Worker | undefined;
  readonly #receive = (bytes: Uint8Array) => this.push(Buffer.from(bytes.buffer));
  readonly #lose = () => this.destroy(new Error('The embedded database has stopped. Its disk may be full'));

  constructor(running: () => Promise<Worker>) {
    super();
    this.#running = running;
  }

  connect() {
    this.#running().then(
      (worker) => {
        if (this.destroyed) return;
        this.#worker = worker.on('message', this.#receive).on('exit', this.#lose);
        this.emit('connect');
      },
      (error: Error) => this.destroy(error),
    );
  }

  setNoDelay() {}

  ref() {}

  override _read() {}

  override _writev(chunks: { chunk: Buffer }[], done: () => void) {
    const batch = Buffer.concat(chunks.map(({ chunk }) => chunk));
    if (!batch.equals(TERMINATE)) this.#worker?.postMessage(new Uint8Array(batch));
    done();
  }

  override _final(done: () => void) {
    done();
    this.destroy();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void) {
    this.#worker?.off('message', this.#receive).off('exit', this.#lose);
    done(error);
  }
}

/** A database that could not start is not tried again sooner, so that the queries which waited for it fail together. */
const RESTART_DELAY_MS = 1000;

/** Gives the worker, and starts one if the last has ended. It then recovers from its log, as after any crash. */
function keepWorker(settings: WorkerSettings) {
  let current: Promise<Worker> | undefined;
  const forget = () => (current = undefined);

  function start() {
    const worker = new Worker(createRequire(import.meta.url).resolve('#embedded-database-worker'), {
      workerData: settings,
    });
    return new Promise<Worker>((resolve, reject) => {
      let [ready, cause] = [false, new Error('The embedded database did not start. Its disk may be full')];
      worker.on('error', (error) => (cause = error));
      worker.once('message', () => ((ready = true), resolve(worker)));
      worker.once('exit', () => {
        if (ready) forget();
        else setTimeout(forget, RESTART_DELAY_MS).unref();
        reject(cause);
      });
    });
  }

  return {
    running: () => (current ??= start()),
    async close() {
      const worker = await current?.catch(() => undefined);
      if (!worker) return;
      worker.postMessage('close');
      await new Promise((resolve) => worker.once('exit', resolve));
    },
  };
}

/** Opens PGlite in a folder. The caller holds the data folder's lock: PGlite has none of its own. */
export async function openEmbedded(folder: string) {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const settings: WorkerSettings = { folder, syncCount: new Int32Array(new SharedArrayBuffer(4)) };
  const worker = keepWorker(settings);
  await worker.running();

  const pool = new pg.Pool({
    user: 'postgres',
    ssl: false,
    stream: () => new WorkerSocket(worker.running),
    max: 1,
    idleTimeoutMillis: 0,
    // With one connection, a query on the outer handle inside a transaction would wait for ever.
    connectionTimeoutMillis: 30_000,
    // The pool replaces a client whose query has failed, and PGlite gives the new one the old session.
    // oxlint-disable-next-line typescript/no-misused-promises -- the pool awaits it, though its type says void
    onConnect: (client) => client.query('rollback; deallocate all'),
  });
  // The query that met a lost worker reports it. Unheard, these events would also end the process.
  pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));

  return {
    pool,
    syncCount: () => Atomics.load(settings.syncCount, 0),
    close: async () => {
      await pool.end();
      await worker.close();
    },
  };
}
