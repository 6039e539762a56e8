import type { RangeAbilities } from '../../../contract/access.ts';
import { ApiError } from '../../../contract/errors.ts';
import { type App, MAX_APPS, TOO_MANY_APPS } from '../../../contract/ranges/apps/entities.ts';
import { hostNamedBy, noSuchHost } from '../../../contract/ranges/apps/hosts.ts';
import { connectProblem } from '../../../contract/ranges/systems/states.ts';
import { seesSystem } from '../../platform/access/policy.ts';
import type { Db, Tx } from '../../platform/database/database.ts';
import type { StoredApp } from '../../platform/database/tables/range-parts.ts';
import { newId } from '../../platform/ids.ts';
import { adminBoxOn, type FullSystem, powerStateOf } from './systems.ts';

export const appNotFound = () => new ApiError('not_found', 'could not find app');

export const appsOf = (db: Db, rangeId: string) =>
  db.selectFrom('apps').selectAll().where('rangeId', '=', rangeId).orderBy('name').orderBy('id').execute();

export const describeApp = ({ name, description, url, attacker }: StoredApp): StoredApp => ({
  name,
  description,
  url,
  attacker,
});

/** The caller holds the range's lock, or has just made the range. */
export async function insertApps(tx: Tx, rangeId: string, apps: StoredApp[]) {
  if (apps.length === 0) return [];
  if ((await appsOf(tx, rangeId)).length + apps.length > MAX_APPS)
    throw new ApiError('conflict', TOO_MANY_APPS);
  const rows = apps.map((app) => ({ ...app, id: newId('app'), rangeId }));
  await tx.insertInto('apps').values(rows).execute();
  return rows.map(({ id }) => id);
}

/** A range as its apps' addresses see it. */
export interface Site {
  domain: string;
  systems: FullSystem[];
}

/** The Admin Box is left out: what listens there is the product's own. */
export function serverOf({ domain, systems }: Site, url: string) {
  const hosts = systems
    .filter(({ adminBox }) => !adminBox)
    .map((system) => ({
      system,
      hostname: system.hostname,
      addresses: system.interfaces.map(({ address }) => address),
    }));
  const found = hostNamedBy(url, hosts, domain);
  return found && { system: found.host.system, address: found.address };
}

/** Why an address cannot be opened now. */
export function reachProblem(site: Site, url: string) {
  const system = serverOf(site, url)?.system;
  if (!system) return noSuchHost(url);
  if (!adminBoxOn(site.systems)) return 'The Admin Box is off. Start it to connect to apps';
  return connectProblem({ State: system.state, EC2State: powerStateOf(system) }, true);
}

export async function presentApps(db: Db, rangeId: string, site: Site, abilities: RangeAbilities) {
  const visible = (await appsOf(db, rangeId)).filter((app) => seesSystem(abilities, app));
  return visible.map((app): App => {
    const system = serverOf(site, app.url)?.system;
    return {
      Id: app.id,
      Name: app.name,
      Description: app.description,
      Url: app.url,
      Attacker: app.attacker,
      InstanceId: system && seesSystem(abilities, system) ? system.id : undefined,
      Unavailable: reachProblem(site, app.url),
    };
  });
}
