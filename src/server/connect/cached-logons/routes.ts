import pLimit from 'p-limit';
import {
  cacheCredentials,
  type Logon,
  NOTHING_TO_CACHE,
} from '../../../contract/connect/desktops/endpoints.ts';
import { ApiError } from '../../../contract/errors.ts';
import { providerOf } from '../../hosts/registry/hosts.ts';
import type { StoredCredential } from '../../platform/database/tables/range-parts.ts';
import type { RangeRow, SystemRow } from '../../platform/database/tables/ranges.ts';
import { asApiError } from '../../platform/http/failures.ts';
import type { Feature } from '../../platform/http/routes.ts';
import { passwordOf } from '../../ranges/model/credentials.ts';
import { systemsOf } from '../../ranges/model/systems.ts';
import { handle, type RangeServices } from '../../ranges/services.ts';
import { sshTargetOf } from '../../ranges/systems/reach.ts';
import { signInWith } from './sign-in.ts';

const SYSTEMS_AT_ONCE = 8;

async function tryEntry(
  services: RangeServices,
  range: RangeRow,
  system: SystemRow,
  entry: StoredCredential,
) {
  const { secrets } = services;
  await signInWith({
    provider: providerOf(services, range.host),
    target: await sshTargetOf(services, range, system.id, entry),
    entry,
    password: passwordOf(secrets, system, entry),
  });
}

/** One after another, since a system starts one desktop session at a time. */
async function logonsAt(services: RangeServices, range: RangeRow, system: SystemRow) {
  const logons: Logon[] = [];
  for (const entry of system.credentials.cached) {
    logons.push({
      InstanceId: system.id,
      SystemName: system.name,
      Id: entry.id,
      Protocol: entry.protocol,
      Username: entry.username,
      Domain: entry.domain,
      Failure: await tryEntry(services, range, system, entry).then(
        () => undefined,
        (error: unknown) => asApiError(error, services.log).message,
      ),
    });
  }
  return logons;
}

export const cachedLogons: Feature<RangeServices> = {
  routes: [
    handle(cacheCredentials, async (services, { range }) => {
      const systems = await systemsOf(services.db, range.id);
      const limit = pLimit(SYSTEMS_AT_ONCE);
      const logons = await Promise.all(systems.map((system) => limit(logonsAt, services, range, system)));
      if (logons.flat().length === 0) throw new ApiError('wrong_state', NOTHING_TO_CACHE);
      return { Logons: logons.flat() };
    }),
  ],
};
