import { sql } from 'kysely';
import type { HostStatus } from '../../../contract/installation/operator/status.ts';
import { HostUnavailableError, type Provider } from '../../../engine/provider.ts';
import type { ExerciseServices } from '../../exercises/services.ts';
import { ownerOf } from '../../hosts/registry/names.ts';
import { anyOf, type Db } from '../../platform/database/database.ts';

/** A host that hangs is when its operator most needs the rest. */
const PATIENCE_MS = 2000;

export async function capacityOf(provider: Provider) {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  return provider.machine?.capacity(signal).catch((error: unknown) => {
    if (signal.aborted || error instanceof HostUnavailableError) return undefined;
    throw error;
  });
}

/** What each host that has ranges is asked to carry. */
export const demandByHost = (db: Db) =>
  db
    .selectFrom('ranges')
    .leftJoin('systems', (join) =>
      join
        .onRef('systems.rangeId', '=', 'ranges.id')
        .on('systems.power', '=', 'on')
        .on('systems.adminBox', '=', false)
        .on('systems.deleted', '=', false),
    )
    .select([
      'ranges.host',
      sql<number>`count(distinct ranges.id)::int`.as('ranges'),
      sql<number>`count(systems.id)::int`.as('systems'),
      sql<number>`coalesce(sum(systems.ram_gb), 0)::float8`.as('ramGb'),
      sql<number>`coalesce(sum(systems.vcpu), 0)::int`.as('vcpu'),
    ])
    .groupBy('ranges.host')
    .execute();

export async function presentHosts({ db, providers }: ExerciseServices): Promise<HostStatus[]> {
  const demands = await demandByHost(db);
  const owners = await db
    .selectFrom('organisations')
    .select(['id', 'name'])
    .where('id', '=', anyOf([...providers.keys()].flatMap((host) => ownerOf(host) ?? [])))
    .execute();

  return Promise.all(
    [...providers.values()].map(async (provider) => {
      const { ready, checks } = provider.status();
      const demand = demands.find(({ host }) => host === provider.id);
      return {
        Id: provider.id,
        Name: provider.name,
        Organisation: owners.find(({ id }) => id === ownerOf(provider.id))?.name,
        Ready: ready,
        Problems: checks.filter(({ Status }) => Status !== 'ok'),
        Ranges: demand?.ranges ?? 0,
        Systems: demand?.systems ?? 0,
        RAM: demand?.ramGb ?? 0,
        vCPU: demand?.vcpu ?? 0,
        Capacity: await capacityOf(provider),
      };
    }),
  );
}
