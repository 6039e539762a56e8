import type { AwsBilled } from '../../../contract/aws/entities.ts';
import { hourlyCost } from '../../../contract/systems/specs.ts';
import type { AwsAccountRow } from '../../platform/database/tables/aws.ts';
import type { Services } from '../../platform/services.ts';
import { awsHostId } from '../hosting/names.ts';
import { priceOf } from '../systems/present.ts';

const sum = (numbers: number[]) => numbers.reduce((total, each) => total + each, 0);

async function billedIn({ db, providers }: Services, host: string) {
  const systems = await db
    .selectFrom('systems')
    .innerJoin('ranges', 'ranges.id', 'systems.rangeId')
    .select(['adminBox', 'type', 'os', 'diskGb', 'power', 'state'])
    .where('host', '=', host)
    .execute();
  const amis = await db
    .selectFrom('savedDisks')
    .select('id')
    .where('host', '=', host)
    .union(
      db
        .selectFrom('diskCopies')
        .select('savedDiskId as id')
        .where('host', '=', host)
        .where('status', '!=', 'failed'),
    )
    .union(db.selectFrom('discardedDisks').select('id').where('host', '=', host))
    .execute();

  const existing = systems.filter(({ state }) => state !== 'terminated');
  const running = existing.filter(({ power, state }) => power === 'on' && state !== 'launch failed');
  const DiskGb = sum(existing.map(({ diskGb }) => diskGb));
  const types = providers.get(host)?.types ?? [];
  return {
    Instances: running.length,
    DiskGb,
    // Each range has one, on its admin box.
    Addresses: systems.filter(({ adminBox }) => adminBox).length,
    Amis: amis.length,
    Cost: hourlyCost(sum(running.map((system) => priceOf(types, system) ?? 0)), DiskGb) ?? 0,
  };
}

/** By our own records, so that it can be told also while AWS does not answer. */
export async function billedTo(
  services: Services,
  { organisationId, regions }: AwsAccountRow,
): Promise<AwsBilled[]> {
  const all = await Promise.all(
    regions.map(async (Region) => ({
      Region,
      ...(await billedIn(services, awsHostId(organisationId, Region))),
    })),
  );
  return all.filter(({ Addresses, Amis }) => Addresses + Amis > 0);
}
