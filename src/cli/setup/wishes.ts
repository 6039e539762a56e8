// What the installation is to be, from the flags, the shell's variables and what an earlier run left.
import { resolve } from 'node:path';
import { type Config, readConfig, settings } from '../../server/platform/config.ts';
import { CommandError } from '../exit-codes.ts';
import { chooseHttps, type Https, type HttpsFlags } from './https.ts';
import { ACCOUNT, SETTINGS, USUAL_CACHE, USUAL_DATA } from './places.ts';
import type { Variables } from './settings-file.ts';

export interface SetupFlags extends HttpsFlags {
  appsUrl?: string;
  data?: string;
  from?: string;
}

export interface Earlier {
  settings?: Variables;
  https?: Https;
}

export interface Wishes {
  https: Https;
  config: Config;
  /** The settings that the file lacks, or has otherwise. */
  changes: Variables;
  proxies: Variables;
  /** The distribution's PostgreSQL, as against a server that the operator named. */
  ownDatabase: boolean;
}

/** These say where a trial lives and listens. The first operator's password has no place in a file. */
const NOT_CARRIED: (keyof typeof settings)[] = [
  'host',
  'url',
  'appsUrl',
  'data',
  'cache',
  'vpnHost',
  'vpnAddress',
  'trustedProxies',
  'adminEmail',
  'adminPassword',
];

function carriedOver(environment: NodeJS.ProcessEnv): Variables {
  const names = Object.entries(settings).filter(([name]) => !(NOT_CARRIED as string[]).includes(name));
  return Object.fromEntries(
    names.flatMap(([, { env }]) => (environment[env] ? [[env, environment[env]]] : [])),
  );
}

const usualAppsUrl = (url: string) => `https://${new URL(url).hostname}:9000-9019`;

function checkFolder(folder: string) {
  if (/^(\/\w[\w.-]*)+$/.test(folder) && !/^\/(home|root|run|tmp|var\/tmp)(\/|$)/.test(folder)) return;
  const rule = 'outside home and temporary folders, with only letters, digits and ._- in its name';
  throw new CommandError('badInput', `A service cannot use ${folder}. Choose a folder ${rule}.`);
}

export function wishesOf(
  flags: SetupFlags,
  environment: NodeJS.ProcessEnv,
  earlier: Earlier,
  proxies: Variables,
): Wishes {
  const https = chooseHttps(flags, earlier.https);
  const before = earlier.settings ?? carriedOver(environment);
  const data = before.TILTYARD_DATA ?? resolve(flags.data ?? USUAL_DATA);
  if (flags.data && resolve(flags.data) !== data)
    throw new CommandError(
      'conflict',
      `The data is in ${data} already. Move it by hand, and say so in ${SETTINGS}.`,
    );

  const ownAppsUrl = earlier.https && before.TILTYARD_APPS_URL !== usualAppsUrl(earlier.https.url);
  const wanted: Variables = {
    TILTYARD_CACHE: USUAL_CACHE,
    TILTYARD_HOST: '127.0.0.1',
    TILTYARD_TRUSTED_PROXIES: '127.0.0.1',
    TILTYARD_VPN_HOST: '0.0.0.0',
    ...before,
    TILTYARD_DATA: data,
    TILTYARD_URL: https.url,
    TILTYARD_APPS_URL: flags.appsUrl ?? ((ownAppsUrl && before.TILTYARD_APPS_URL) || usualAppsUrl(https.url)),
  };
  const config = readConfig({}, wanted);
  if (config.furtherHosts.length > 0)
    throw new CommandError(
      'badInput',
      `A service has one host on its machine. Unset ${settings.furtherHosts.env}.`,
    );
  for (const folder of [config.data, config.cache]) checkFolder(folder);
  if (https.kind === 'public' && config.appsUrl?.kind === 'names' && config.appsUrl.protocol === 'https:')
    throw new CommandError(
      'badInput',
      "Caddy cannot get a wildcard certificate for apps' names. Bring one with --cert and --key.",
    );

  const own = new RegExp(`^postgres://${ACCOUNT}:\\w+@127\\.0\\.0\\.1:\\d+/${ACCOUNT}$`);
  return {
    https,
    config,
    changes: Object.fromEntries(
      Object.entries(wanted).filter(([name, value]) => earlier.settings?.[name] !== value),
    ),
    proxies,
    ownDatabase: config.databaseUrl === undefined || own.test(config.databaseUrl),
  };
}
