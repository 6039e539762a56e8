import { timingSafeEqual } from 'node:crypto';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { collectDefaultMetrics, Counter, Histogram, Registry } from 'prom-client';
import { ApiError } from '../../../contract/errors.ts';
import { getStatus } from '../../../contract/installation/operator/status.ts';
import { version } from '../../../os/package-root.ts';
import { type ExerciseServices, handle } from '../../exercises/services.ts';
import type { HostServices } from '../../hosts/services.ts';
import { databaseProbe } from '../../platform/database/database.ts';
import { bearerOf } from '../../platform/http/credentials.ts';
import type { Feature } from '../../platform/http/routes.ts';
import { hashToken } from '../../platform/ids.ts';
import { countConnections, readGauges } from './gauges.ts';
import { presentHosts } from './hosts.ts';
import { listWork } from './work.ts';

let ofProcess: Registry | undefined;

/** These watch the event loop and the collector for good, so they start at the first scrape. */
function processMetrics() {
  if (!ofProcess) collectDefaultMetrics({ register: (ofProcess = new Registry()) });
  return ofProcess;
}

/** By the route's pattern and never the address, which holds ids and can be anything. */
function countRequests(app: FastifyInstance) {
  const registry = new Registry();
  const requests = new Counter({
    name: 'tiltyard_http_requests_total',
    help: 'Requests that were answered',
    labelNames: ['route', 'status'],
    registers: [registry],
  });
  const durations = new Histogram({
    name: 'tiltyard_http_request_seconds',
    help: 'How long they took',
    labelNames: ['route'],
    buckets: [0.005, 0.025, 0.1, 0.5, 2.5, 10],
    registers: [registry],
  });
  // Streams and ranges' apps never come to `onSend`. They last as long as they like, and an app's 500 is not ours.
  const ownReplies = new WeakSet<object>();
  app.addHook('onSend', (_request, reply, _payload, done) => {
    ownReplies.add(reply);
    done();
  });
  app.addHook('onResponse', (request, reply, done) => {
    if (ownReplies.has(reply)) {
      const route = request.routeOptions.url ?? 'none';
      requests.inc({ route, status: reply.statusCode });
      durations.observe({ route }, reply.elapsedTime / 1000);
    }
    done();
  });
  return registry;
}

const digestOf = (token: string) => Buffer.from(hashToken(token));

async function assertMayScrape({ config, authenticator }: ExerciseServices, request: FastifyRequest) {
  const token = bearerOf(request);
  if (token && config.metricsToken && timingSafeEqual(digestOf(token), digestOf(config.metricsToken))) return;
  const actor = await authenticator.actorFor(token);
  if (!actor)
    throw new ApiError(
      'unauthenticated',
      "Send TILTYARD_METRICS_TOKEN or an operator's API key as a bearer token",
    );
  if (!actor.isOperator) throw new ApiError('forbidden', 'Only an operator may read the metrics');
}

export function serveMetrics(app: FastifyInstance, services: ExerciseServices) {
  const ofRequests = countRequests(app);
  const databaseAnswers = databaseProbe(services.db);

  app.get('/metrics', { schema: { hide: true } }, async (request, reply) => {
    await assertMayScrape(services, request);
    const gauges = await readGauges(services, await databaseAnswers());
    const all = Registry.merge([gauges, ofRequests, processMetrics()]);
    return reply.type(all.contentType).send(await all.metrics());
  });
}

/** For proxies, service managers and monitors. Anyone may ask, so the replies give no causes. */
export function serveProbes(app: FastifyInstance, { db, providers }: HostServices) {
  const databaseAnswers = databaseProbe(db);

  app.get('/healthz', { schema: { hide: true } }, () => ({ result: 'success' }));

  app.get('/readyz', { schema: { hide: true } }, async (_request, reply) => {
    const checks = {
      database: await databaseAnswers(),
      hosting: [...providers.values()].some((provider) => provider.status().ready),
    };
    if (checks.database && checks.hosting) return { result: 'success', ...checks };
    const message = checks.database ? 'No host can run ranges' : 'The database does not answer';
    return reply.status(503).send({ result: 'error', code: 'not_ready', message, ...checks });
  });
}

export const monitoring: Feature<ExerciseServices> = {
  routes: [
    handle(getStatus, async (services, { actor }) => ({
      Version: version,
      StartTime: Math.round(performance.timeOrigin),
      Database: services.config.databaseUrl ? ('postgresql' as const) : ('embedded' as const),
      Memory: process.memoryUsage.rss(),
      Connections: countConnections(services.traffic),
      Hosts: await presentHosts(services),
      Running: await listWork(services.db, 'running', actor.organisationId),
      Failures: await listWork(services.db, 'failed', actor.organisationId),
    })),
  ],
};
