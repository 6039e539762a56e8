import { setMaxListeners } from 'node:events';
import { join } from 'node:path';
import type { Logger } from 'pino';
import type { AwsGateway } from '../engine/aws-gateway.ts';
import type { Provider, ProviderEvent } from '../engine/provider.ts';
import { createReconciler } from '../engine/reconciler.ts';
import { hasCode } from '../os/errors.ts';
import { createAuthenticator } from './access/authenticator.ts';
import { egressPolicy } from './engine-store/egress.ts';
import { createStore } from './engine-store/store.ts';
import { features } from './features/all.ts';
import { listenForApps } from './features/apps/proxy/ports.ts';
import { createAppProxy } from './features/apps/proxy/proxy.ts';
import { prepareFirstOperator } from './features/auth/first-operator.ts';
import { startAws } from './features/aws/services.ts';
import { serveMetrics } from './features/monitoring/metrics.ts';
import { installPlaybooks } from './features/playbooks/built-in.ts';
import { installScenarios } from './features/scenarios/install.ts';
import { createContests } from './features/scoring/contests.ts';
import { createChanges, everyone } from './platform/changes.ts';
import type { Config } from './platform/config.ts';
import { openDataFolder } from './platform/data-folder.ts';
import { openOwnDatabase } from './platform/database/own-database.ts';
import { sealStoredVariables } from './platform/database/seal-variables.ts';
import { embeddedUpkeep } from './platform/database/upkeep.ts';
import { openFileStore } from './platform/files/store.ts';
import { createApp } from './platform/http/app.ts';
import { createTraffic } from './platform/http/traffic.ts';
import { loadInstallation, withLocalPrices } from './platform/installation.ts';
import { createJobs } from './platform/jobs.ts';
import { sendMail } from './platform/mail/mail.ts';
import { createRateLimiter } from './platform/rate-limits.ts';
import { loadSecrets } from './platform/secrets.ts';
import type { Services } from './platform/services.ts';
import { StartError } from './platform/start-error.ts';

interface ServerOptions {
  config: Config;
  /** The hosts that all organisations share. */
  providers: Provider[];
  /** Loads the AWS SDK, and is called only once that is needed. */
  loadAws?: () => Promise<AwsGateway>;
  log: Logger;
  now?: () => Date;
  /** Each folder in it is installed as a ready scenario. */
  scenarioFolder?: string;
  /** Awaited last, so that it runs beside the rest of the start. */
  beforeListening?: Promise<unknown>;
}

/** Takes what undoes the last step. They run in reverse, on a stop and after a start that fails half way. */
type Defer = (undo: () => unknown) => void;

async function createServices(
  { config, log, now = () => new Date(), ...options }: ServerOptions,
  defer: Defer,
) {
  const { folder, release } = await openDataFolder(config.data);
  defer(release);
  const { db, pool, close } = await openOwnDatabase(folder, config.databaseUrl, log);
  defer(close);
  const secrets = await loadSecrets(join(folder, 'secret.key'));
  await sealStoredVariables(db, secrets);

  const changes = createChanges((error) => log.warn({ err: error }, 'Could not announce a change'));
  const installation = await loadInstallation(db);
  const providers = new Map(options.providers.map((each) => [each.id, withLocalPrices(each, installation)]));
  const { aws, diskCopier } = await startAws({ db, secrets, changes, log }, providers, options.loadAws);
  defer(() => aws.stop());
  const jobs = createJobs(pool, log);
  const contests = createContests(db, secrets);
  const reconciler = createReconciler(
    createStore({
      config,
      now,
      db,
      secrets,
      changes,
      jobs,
      contests,
      egress: egressPolicy(config, installation),
    }),
    providers,
    log,
  );
  defer(() => reconciler.stop());

  const authenticator = createAuthenticator(db, now, config);
  const services: Services = {
    config,
    folder,
    log,
    now,
    db,
    files: await openFileStore(join(folder, 'files'), db, now),
    jobs,
    secrets,
    limiter: createRateLimiter(),
    traffic: createTraffic(),
    changes,
    installation,
    authenticator,
    contests,
    providers,
    aws,
    diskCopier,
    reconciler,
  };
  await jobs.start(services, [
    embeddedUpkeep,
    sendMail,
    ...features.flatMap((feature) => feature.jobs ?? []),
  ]);
  defer(() => jobs.stop());
  return services;
}

function followProviders({ aws, reconciler, changes, log }: Services, shared: Provider[], defer: Defer) {
  const sweep = () =>
    void reconciler.sweep().catch((error: unknown) => log.error({ err: error }, 'A sweep failed'));
  const follow = (event: ProviderEvent) => {
    if (event.type === 'range') reconciler.nudge(event.rangeId);
    else if (event.type === 'reconnected') sweep();
    else changes.publishSoon({ topic: 'hosting' }, () => Promise.resolve(everyone));
  };
  for (const source of [...shared, aws]) defer(source.subscribe(follow));
  sweep();
}

function followAccess(services: Services, defer: Defer) {
  const failed = (error: unknown) =>
    services.log.error({ err: error }, 'Could not follow a change of access');
  const follow = (userIds: string[] | undefined) => {
    for (const feature of features) feature.onAccessChange?.(services, userIds).catch(failed);
  };
  defer(services.authenticator.onEveryAccessChange(follow));
}

function runInBackground(services: Services, defer: Defer) {
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  const running = Promise.all(
    features.flatMap(({ background }) => background?.(services, stopping.signal) ?? []),
  );
  defer(() => {
    stopping.abort();
    return running;
  });
}

async function listen(services: Services, defer: Defer) {
  const { host, port } = services.config;
  const routes = features.flatMap((feature) => feature.routes);
  const proxy = createAppProxy(services);
  const app = await createApp(services, routes, proxy.take);
  serveMetrics(app, services);
  defer(() => app.close());
  defer(proxy.close);
  await app.listen({ host, port }).catch((error: unknown) => {
    if (hasCode(error, 'EADDRINUSE'))
      throw new StartError(`Port ${port} is in use. Choose another with TILTYARD_PORT.`);
    if (hasCode(error, 'EACCES'))
      throw new StartError(`This account may not listen on port ${port}. Choose one above 1023.`);
    if (hasCode(error, 'EADDRNOTAVAIL', 'ENOTFOUND', 'EAI_AGAIN')) {
      throw new StartError(`TILTYARD_HOST: ${host} is not an address of this machine.`);
    }
    throw error;
  });
  await listenForApps(services.config, app.server, defer);
}

async function finishRequests({ traffic, log }: Services) {
  const requests = await traffic.drain();
  if (requests > 0) log.warn({ requests }, 'Requests that did not finish in time are cut off');
}

export async function startServer(options: ServerOptions) {
  const undoing: (() => unknown)[] = [];
  const defer: Defer = (undo) => void undoing.unshift(undo);
  const stop = async () => {
    for (const undo of undoing.splice(0)) await undo();
  };

  try {
    const services = await createServices(options, defer);
    const setupLink = await prepareFirstOperator(services);
    followProviders(services, options.providers, defer);
    followAccess(services, defer);
    await installPlaybooks(services.db);
    if (options.scenarioFolder) await installScenarios(services, options.scenarioFolder);
    await options.beforeListening;
    await listen(services, defer);
    runInBackground(services, defer);
    // The first thing that a stop does, while all that a request may need is still there.
    defer(() => finishRequests(services));
    return { services, setupLink, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
