import { setMaxListeners } from 'node:events';
import { join } from 'node:path';
import type { Logger } from 'pino';
import type { AwsGateway } from '../engine/aws-gateway.ts';
import type { Provider, ProviderEvent } from '../engine/provider.ts';
import { createReconciler } from '../engine/reconciler.ts';
import { hasCode } from '../os/errors.ts';
import { installScenarios } from './exercises/scenarios/install.ts';
import { createContests } from './exercises/scoring/contests.ts';
import { createEventGuards } from './exercises/scoring/guards.ts';
import type { ExerciseServices } from './exercises/services.ts';
import { storeHost, withLocalPrices } from './hosts/registry/hosts.ts';
import { startAws } from './installation/aws/routes.ts';
import { createStore } from './installation/engine-store.ts';
import { serveMetrics, serveProbes } from './installation/monitoring/routes.ts';
import { prepareFirstOperator } from './installation/operator/first-operator.ts';
import { createAuthenticator } from './people/auth/authenticator.ts';
import { createChanges, everyone } from './platform/access/changes.ts';
import { platformGuards } from './platform/access/guards.ts';
import type { Config } from './platform/config.ts';
import { openDataFolder } from './platform/data-folder.ts';
import { createJobs, embeddedUpkeep } from './platform/database/jobs.ts';
import { openOwnDatabase } from './platform/database/own-database.ts';
import { sealStoredVariables } from './platform/database/seal-variables.ts';
import { openFileStore } from './platform/files/store.ts';
import { createApp } from './platform/http/app.ts';
import { loadInstallation } from './platform/installation.ts';
import { sendMail } from './platform/mail/mail.ts';
import { createRateLimiter } from './platform/rate-limits.ts';
import { loadSecrets } from './platform/secrets.ts';
import { StartError } from './platform/start-error.ts';
import { createTraffic } from './platform/traffic.ts';
import { createAppProxy, listenForApps } from './ranges/apps/proxy/proxy.ts';
import { installPlaybooks } from './ranges/playbooks/contents.ts';
import { disownVpnConfigs } from './ranges/vpn/upkeep.ts';
import { features } from './wings.ts';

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
  for (const provider of options.providers) await storeHost(db, provider);
  const providers = new Map(options.providers.map((each) => [each.id, withLocalPrices(each, installation)]));
  const { aws, diskCopier } = await startAws({ db, secrets, changes, log }, providers, options.loadAws);
  defer(() => aws.stop());
  const jobs = createJobs(pool, log);
  const contests = createContests(db, secrets);
  const reconciler = createReconciler(
    createStore({ config, now, db, secrets, changes, jobs, contests, installation }),
    providers,
    log,
  );
  defer(() => reconciler.stop());

  const authenticator = createAuthenticator(db, now, config);
  const services: ExerciseServices = {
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
    guards: { ...platformGuards, ...createEventGuards(contests) },
    endDerivedAccess: disownVpnConfigs,
    contests,
    onDocumentsChanged: (ownerId) => contests.invalidate(ownerId),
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

function followProviders(
  { aws, reconciler, changes, log }: ExerciseServices,
  shared: Provider[],
  defer: Defer,
) {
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

function followAccess(services: ExerciseServices, defer: Defer) {
  const failed = (error: unknown) =>
    services.log.error({ err: error }, 'Could not follow a change of access');
  const follow = (userIds: string[] | undefined) => {
    for (const feature of features) feature.onAccessChange?.(services, userIds).catch(failed);
  };
  defer(services.authenticator.onEveryAccessChange(follow));
}

function runInBackground(services: ExerciseServices, defer: Defer) {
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

async function listen(services: ExerciseServices, defer: Defer) {
  const { host, port } = services.config;
  const routes = features.flatMap((feature) => feature.routes);
  const proxy = createAppProxy(services);
  const app = await createApp(services, routes, proxy.take);
  serveProbes(app, services);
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

async function finishRequests({ traffic, log }: ExerciseServices) {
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
