// Which of the installation's own hosts each organisation may use. A new host is granted to nobody.
import { sql } from 'kysely';
import { DEFAULT_HOST } from '../../../contract/hosts/hosting.ts';
import { anyOf, type Tx } from '../../platform/database/database.ts';
import { noSuchHost } from './hosts.ts';

/** A column for a query on `organisations`. */
export const GRANTED_HOSTS = sql<string[]>`array(
  select host_id from host_grants where organisation_id = organisations.id order by host_id
)`.as('hostIds');

export async function sharedHostIds(tx: Tx) {
  const rows = await tx.selectFrom('hosts').select('id').where('organisationId', 'is', null).execute();
  return rows.map(({ id }) => id);
}

/** `Hosts` replaces the grants, and `LocalHost` then changes one of them. What is absent stays as it is. */
export async function grantHosts(
  tx: Tx,
  organisationId: string,
  { Hosts, LocalHost }: { Hosts?: string[]; LocalHost?: boolean },
) {
  const shared = await sharedHostIds(tx);
  const unknown = Hosts?.find((id) => !shared.includes(id));
  if (unknown) throw noSuchHost(unknown);
  const wanted = (id: string) => (id === DEFAULT_HOST ? LocalHost : undefined) ?? Hosts?.includes(id);

  await tx
    .deleteFrom('hostGrants')
    .where('organisationId', '=', organisationId)
    .where('hostId', '=', anyOf(shared.filter((id) => wanted(id) === false)))
    .execute();
  const grants = shared.filter(wanted).map((hostId) => ({ organisationId, hostId }));
  if (grants.length > 0)
    await tx
      .insertInto('hostGrants')
      .values(grants)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
}
