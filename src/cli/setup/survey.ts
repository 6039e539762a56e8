// Looks at the machine, and changes nothing.
import { createHash } from 'node:crypto';
import { existsSync, lstatSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { HostCheck } from '../../contract/hosts/hosting.ts';
import { checkHost } from '../../host/checks.ts';
import { missingPackages } from '../../host/packages.ts';
import { packagePath } from '../../os/package-root.ts';
import { run } from '../../os/run.ts';
import { serverFolderOf } from '../../server/platform/data-folder.ts';
import { CommandError } from '../exit-codes.ts';
import { LEAST_LIMITS } from './files.ts';
import { type Https, httpsChoice, type KeyPair } from './https.ts';
import * as places from './places.ts';
import { surveyPostgres } from './postgres.ts';
import { currentRelease, describeRelease } from './release.ts';
import { parseSettings } from './settings-file.ts';
import { hasSystemd, stateOf, type UnitState } from './systemd.ts';
import { holdsOtherFiles, type Installation, installationIn, isSameFolder } from './trial.ts';
import type { Earlier, Wishes } from './wishes.ts';

export interface Survey {
  now: Date;
  systemd: boolean;
  checks: HostCheck[];
  missingPackages: string[];
  hasAccount: boolean;
  /** The one that is running this. */
  release: { name: string; version: string; installed: boolean };
  current?: { name: string; version: string };
  /** Those that could become the installation: the trial, then what is in the data folder. None once there are settings. */
  installations: Installation[];
  dataTaken: boolean;
  foldersReady: boolean;
  postgres: { installed: boolean; version?: number; databases?: string[] };
  caddy: 'absent' | 'stock' | 'configured';
  keyPair?: KeyPair;
  /** The program on each TCP port. */
  listeners: Record<number, string>;
  limits: Record<string, number>;
  units: Record<places.Unit, UnitState>;
  /** Of the files that setup writes, those that are there. */
  files: Record<string, { content: string; changedAt: number }>;
}

export const textOf = (path: string) =>
  statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, 'utf8') : undefined;

export function readEarlier(): Earlier {
  const [settings, https] = [textOf(places.SETTINGS), textOf(places.HTTPS_CHOICE)];
  return {
    settings: settings === undefined ? undefined : parseSettings(settings),
    https: https === undefined ? undefined : httpsChoice.parse(JSON.parse(https)),
  };
}

/** Where `npm start` kept its data, for the account that ran sudo. */
async function usualTrial() {
  if (process.env.TILTYARD_DATA) return resolve(process.env.TILTYARD_DATA);
  const { SUDO_USER: user = 'root' } = process.env;
  if (user === 'root') return places.USUAL_DATA;
  const home = (await run(['getent', 'passwd', user])).split(':')[5] ?? '/';
  const own = join(process.env.XDG_DATA_HOME || join(home, '.local/share'), 'tiltyard');
  return installationIn(own) ? own : places.USUAL_DATA;
}

async function findInstallations(data: string, from: string | undefined) {
  const trial = from ? resolve(from) : await usualTrial();
  const found = (isSameFolder(trial, data) ? [data] : [trial, data]).flatMap(
    (folder) => installationIn(folder) ?? [],
  );
  if (from && found.length === 0) throw new CommandError('notFound', `${trial} holds no installation.`);
  return found;
}

async function surveyCaddy() {
  if (!existsSync('/usr/bin/caddy')) return 'absent';
  const caddyfile = textOf('/etc/caddy/Caddyfile');
  const shipped = await run(['dpkg-query', '--show', '--showformat=${Conffiles}', 'caddy']).catch(() => '');
  return caddyfile === undefined || shipped.includes(createHash('md5').update(caddyfile).digest('hex'))
    ? 'stock'
    : 'configured';
}

/** The operator's files are read again at each run, which is how a renewed certificate gets in. */
function keyPairOf(https: Https, earlier: Https | undefined) {
  if (https.kind !== 'files') return undefined;
  const read = (certPath: string, keyPath: string) => {
    const [cert, key] = [textOf(certPath), textOf(keyPath)];
    return cert && key ? { cert, key } : undefined;
  };
  const copied = earlier?.kind === 'files' && earlier.cert === https.cert && earlier.key === https.key;
  return read(https.cert, https.key) ?? (copied ? read(places.CERTIFICATE, places.KEY) : undefined);
}

async function surveyListeners() {
  const table = await run(['ss', '--no-header', '--listening', '--tcp', '--numeric', '--processes']).catch(
    () => '',
  );
  const rows = table.matchAll(/^\S+ +\d+ +\d+ +\S+:(\d+) +\S+(?: +users:\(\("([^"]+))?/gm);
  return Object.fromEntries(
    [...rows].map(([, port, program]) => [Number(port), program ?? 'another program']),
  );
}

function surveyFiles() {
  const { SETTINGS, PROXY_SETTINGS, HTTPS_CHOICE, CADDYFILE, CERTIFICATE, KEY, LIMITS, COMMAND, CURRENT } =
    places;
  const paths = [
    SETTINGS,
    PROXY_SETTINGS,
    HTTPS_CHOICE,
    CADDYFILE,
    CERTIFICATE,
    KEY,
    LIMITS,
    COMMAND,
    CURRENT,
  ];
  return Object.fromEntries(
    [...paths, ...Object.values(places.UNITS).map(places.unitFileOf)].flatMap((path) => {
      const stats = lstatSync(path, { throwIfNoEntry: false });
      return stats ? [[path, { content: textOf(path) ?? '', changedAt: stats.mtimeMs }]] : [];
    }),
  );
}

function surveyLimits() {
  return Object.fromEntries(
    Object.keys(LEAST_LIMITS).flatMap((name) => {
      const value = textOf(`/proc/sys/${name.replaceAll('.', '/')}`);
      return value ? [[name, Number(value)]] : [];
    }),
  );
}

const ownerOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.uid;

export async function survey(
  { https, config }: Wishes,
  earlier: Earlier,
  from: string | undefined,
): Promise<Survey> {
  const uid = await run(['id', '--user', places.ACCOUNT]).then(Number, () => undefined);
  const units = await Promise.all(
    Object.values(places.UNITS).map(async (unit) => [unit, await stateOf(unit)]),
  );
  return {
    now: new Date(),
    systemd: hasSystemd(),
    checks: checkHost(config.data),
    missingPackages: missingPackages(),
    hasAccount: uid !== undefined,
    release: describeRelease(packagePath('.')),
    current: currentRelease(),
    installations: earlier.settings ? [] : await findInstallations(config.data, from),
    dataTaken: !earlier.settings && holdsOtherFiles(config.data),
    foldersReady:
      ownerOf(config.data) === 0 &&
      ownerOf(config.cache) === 0 &&
      uid !== undefined &&
      ownerOf(serverFolderOf(config.data)) === uid,
    postgres: await surveyPostgres(),
    caddy: await surveyCaddy(),
    keyPair: keyPairOf(https, earlier.https),
    listeners: await surveyListeners(),
    limits: surveyLimits(),
    units: Object.fromEntries(units) as Survey['units'],
    files: surveyFiles(),
  };
}
