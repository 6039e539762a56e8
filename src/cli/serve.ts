import { realpathSync } from 'node:fs';
import { destination, pino } from 'pino';
import { DEFAULT_HOST } from '../contract/hosts/hosting.ts';
import { packagePath } from '../os/package-root.ts';
import { waitUntil } from '../os/wait.ts';
import { hasEvents } from '../server/exercises/events/demo.ts';
import { type Config, settings } from '../server/platform/config.ts';
import { assertKnownFormat } from '../server/platform/data-folder.ts';
import { StartError } from '../server/platform/start-error.ts';
import { startServer } from '../server/server.ts';
import { joinLocalHost, type LocalHost, startLocalHost } from './local-host.ts';
import { handleStrayErrors, stopOnSignal } from './process-end.ts';
import { isRoot } from './root.ts';
import { prepareToLeaveRoot } from './server-account.ts';
import { followImageBuilds, printWelcome, startedBy } from './welcome.ts';

async function loadAws() {
  const { createGateway } = await import('../providers/aws/connect/gateway.ts');
  return createGateway({ endpoint: process.env.AWS_ENDPOINT_URL });
}

async function runServer(config: Config, hosts: LocalHost[]) {
  const log = pino({ level: config.logLevel }, destination({ dest: process.stderr.fd, sync: true }));
  // Once the server answers, it should know whether it can host.
  const hostKnown = waitUntil(() => hosts.every(({ settled }) => settled()), 30_000);
  const { services, setupLink, stop } = await startServer({
    config,
    providers: hosts.map(({ provider }) => provider),
    loadAws,
    log,
    scenarioFolder: packagePath('examples/scenarios'),
    beforeListening: hostKnown,
  });
  handleStrayErrors(log);
  stopOnSignal(log, stop);
  return { services, setupLink };
}

/** Wires the parts together: the daemon as root, then the server as somebody else. */
export async function serve(given: Config) {
  // The server may be unable to follow a link that leads to its data.
  const config = { ...given, data: realpathSync(given.data) };
  await assertKnownFormat(config.data);
  const user = startedBy();
  const account = isRoot() ? await prepareToLeaveRoot(config.data) : undefined;
  const local = await startLocalHost(config, DEFAULT_HOST, account?.uid);
  const hosts = [local];
  for (const id of config.furtherHosts) hosts.push(await startLocalHost(config, id, account?.uid));
  account?.leaveRoot();

  const { services, setupLink } = await runServer(config, hosts);
  printWelcome(config, { setupLink, offerDemo: !(await hasEvents(services.db)) }, user, local.provider);
  followImageBuilds(local.provider);
}

/** systemd has started the daemon and chosen the account. The first operator's link stays out of its journal. */
export async function serveAsService(config: Config) {
  // The embedded database that the trial left is out of date.
  if (!config.databaseUrl) throw new StartError(`${settings.databaseUrl.env}: a service needs it`);
  await runServer(config, [joinLocalHost(config)]);
}
