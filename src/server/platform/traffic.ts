import type { ServerResponse } from 'node:http';
import type { Endpoint } from '../../contract/endpoint.ts';
import { ApiError } from '../../contract/errors.ts';
import { waitUntil } from '../../os/wait.ts';
import { createAllowances, whenReplyIsOver } from './allowances.ts';

/** How long a stop waits for requests in flight. */
const GRACE_MS = 10_000;

/** How long it waits for the far end of a stream or a socket to take its leave. */
const GOODBYE_MS = 1000;

export const shuttingDown = () =>
  new ApiError('shutting_down', 'The server is shutting down. Systems keep running.');

/** A stream or a socket. */
interface Connection {
  endpoint: Endpoint;
  /** Tells the far end why, and closes. */
  end: (reason: ApiError) => void;
  /** Closes without waiting for the far end. */
  cut: () => void;
}

/** What the server is serving now, so that it can be counted and a stop can wind it up. */
export function createTraffic() {
  const connections = new Set<Connection>();
  const waits = new Set<AbortController>();
  let requests = 0;
  let stopping = false;

  const ended = () => void (requests -= 1);

  return {
    allowances: createAllowances(),
    isStopping: () => stopping,

    /** Counts a request until its reply is over. */
    follow(response: ServerResponse) {
      requests += 1;
      whenReplyIsOver(response.req, response, ended);
    },

    /** Call the result when the connection has closed. */
    hold(connection: Connection) {
      connections.add(connection);
      if (stopping) connection.end(shuttingDown());
      return () => void connections.delete(connection);
    },

    openAt: (...endpoints: Endpoint[]) =>
      [...connections].filter(({ endpoint }) => endpoints.includes(endpoint)).length,

    /** For a call that waits before it answers: `signal` aborts when the time is up, or at a stop. */
    async withPatience<T>(limitMs: number, wait: (signal: AbortSignal) => Promise<T>) {
      const patience = new AbortController();
      const timer = setTimeout(() => patience.abort(), limitMs);
      waits.add(patience);
      if (stopping || limitMs === 0) patience.abort();
      try {
        return await wait(patience.signal);
      } finally {
        clearTimeout(timer);
        waits.delete(patience);
      }
    },

    /** Ends what would never end by itself, and waits for the rest. Gives how many requests are still not over. */
    async drain() {
      stopping = true;
      for (const wait of waits) wait.abort();
      for (const { end } of connections) end(shuttingDown());
      await waitUntil(() => connections.size === 0, GOODBYE_MS);
      for (const { cut } of connections) cut();
      await waitUntil(() => requests === 0, GRACE_MS);
      for (const { cut } of connections) cut();
      return requests;
    },
  };
}

export type Traffic = ReturnType<typeof createTraffic>;
