// What a range serves is hostile, so each app has an origin that is neither the console's nor another app's.
import type { IncomingMessage } from 'node:http';
import { ApiError } from '../../../contract/errors.ts';
import type { AppsUrl } from '../../platform/apps-url.ts';

const APP_LABEL = /^app-[\da-f]{20}\.(.+)$/;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

const hostOf = ({ headers: { host = '' } }: IncomingMessage) =>
  URL.canParse(`http://${host}`) ? new URL(`http://${host}`) : undefined;

const originAt = (protocol: string, hostname: string, port: string | number) =>
  new URL(`${protocol}//${hostname}:${port}`).origin;

/** Without a setting, the port is the one that the browser used, which a tunnel may have changed. */
const localNames = (port: string): AppsUrl => ({
  kind: 'names',
  protocol: 'http:',
  hostname: 'localhost',
  port,
});

/** The ports that the server opens itself. HTTPS ones are a reverse proxy's, which passes on `Host`. */
export const ownPorts = (setting: AppsUrl | undefined) =>
  setting?.kind === 'ports' && setting.protocol === 'http:' ? setting.ports : [];

/** The app origin that a request is for. Nothing when it is for the console. */
export function publicOriginOf(setting: AppsUrl | undefined, request: IncomingMessage) {
  const host = hostOf(request);
  const apps = setting ?? localNames(host?.port ?? '');
  if (apps.kind === 'names') {
    const isApp = host && APP_LABEL.exec(host.hostname)?.[1] === apps.hostname;
    return isApp ? originAt(apps.protocol, host.hostname, apps.port) : undefined;
  }
  const port = apps.protocol === 'http:' ? request.socket.localPort : Number(host?.port);
  return port && apps.ports.includes(port) ? originAt(apps.protocol, apps.hostname, port) : undefined;
}

/**
 * The origin at which one person gets an app. Origins keep things apart within a browser only, so everyone
 * has the whole block of ports to themselves. `inUse` is this person's, the most recently opened first.
 */
export function chooseOrigin(
  setting: AppsUrl | undefined,
  request: IncomingMessage,
  appId: string,
  inUse: { appId: string; publicOrigin: string }[],
) {
  const host = hostOf(request);
  if (!setting && !LOOPBACK.test(host?.hostname ?? ''))
    throw new ApiError(
      'wrong_state',
      'Apps open only on the machine that runs Tiltyard until its operator sets TILTYARD_APPS_URL',
    );
  const apps = setting ?? localNames(host?.port ?? '');
  if (apps.kind === 'names') return originAt(apps.protocol, `${appId}.${apps.hostname}`, apps.port);

  // Starting from the app's id brings it back to the port where the browser has kept its storage.
  const start = Number.parseInt(appId.slice(-6), 16) % apps.ports.length;
  const origins = [...apps.ports.slice(start), ...apps.ports.slice(0, start)].map((port) =>
    originAt(apps.protocol, apps.hostname, port),
  );
  const age = (origin: string) => {
    const index = inUse.findIndex(({ publicOrigin }) => publicOrigin === origin);
    if (index === -1) return inUse.length;
    return inUse[index]?.appId === appId ? Infinity : index;
  };
  return origins.reduce((best, origin) => (age(origin) > age(best) ? origin : best));
}
