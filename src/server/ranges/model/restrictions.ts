// The operator can keep an organisation off the host's kernel, and malware keeps a range off the Internet.
import { sql } from 'kysely';
import { ApiError } from '../../../contract/errors.ts';
import { MALWARE_STAYS_IN, VM_ONLY } from '../../../contract/ranges/systems/virtual-machines.ts';
import type { Provider } from '../../../engine/provider.ts';
import { hostHas } from '../../hosts/registry/hosts.ts';
import { anyOf, type Db, type Tx } from '../../platform/database/database.ts';
import type { Blueprint } from '../../platform/database/tables/blueprint.ts';
import { PUBLIC_ORGANISATION } from '../../platform/database/tables/scenarios.ts';

/** The database forbids the same. This says why. */
export async function assertMayGoOnline(db: Db, rangeId: string) {
  const range = await db
    .selectFrom('ranges')
    .select('containsMalware')
    .where('id', '=', rangeId)
    .executeTakeFirst();
  if (range?.containsMalware) throw ApiError.onField('Internet', MALWARE_STAYS_IN, 'conflict');
}

/** The templates that a range was launched from or saved as. An event's ranges go by the event's own mark. */
const TEMPLATES_OF_RANGE = sql<string>`(
  select ranges.template_id where ranges.event_id is null
  union select version.template_id from template_versions as version join captures on captures.id = version.capture_id
  where captures.range_id = ranges.id and ranges.event_id is null
)`;

/**
 * Cuts off the organisation's ranges that hold the disks of a scenario with malware, or one of them. Another
 * organisation's scenario binds nobody. Call `rangeChanged` for each range that this gives.
 */
export function containMalware(tx: Tx, which: { organisationId: string; id?: string }) {
  const marked = tx
    .selectFrom('scenarios')
    .select('scenarios.id')
    .where('scenarios.containsMalware', '=', true)
    .where('scenarios.organisationId', 'in', [which.organisationId, PUBLIC_ORGANISATION])
    .where('scenarios.templateId', 'in', TEMPLATES_OF_RANGE);
  return tx
    .updateTable('ranges')
    .set({ containsMalware: true, internet: false })
    .where((range) => range.and({ ...which, containsMalware: false }))
    .where((range) => range.exists(marked))
    .returning('id')
    .execute();
}

/** Frees the Internet switch of a template's ranges, and leaves it off. */
export const releaseFromMalware = (tx: Tx, organisationId: string, templateId: string) =>
  tx
    .updateTable('ranges')
    .set({ containsMalware: false })
    .where((range) => range.and({ organisationId, containsMalware: true }))
    .where(sql<boolean>`${templateId} in ${TEMPLATES_OF_RANGE}`)
    .returning('id')
    .execute();

export async function isVmOnly(db: Db, organisationId: string) {
  const organisation = db.selectFrom('organisations').select('vmOnly').where('id', '=', organisationId);
  return (await organisation.executeTakeFirstOrThrow()).vmOnly;
}

export async function assertMayUseContainers(db: Db, organisationId: string) {
  if (await isVmOnly(db, organisationId)) throw new ApiError('forbidden', VM_ONLY);
}

const refusalOf = (container: string) => `${VM_ONLY}, and ${container} is a container`;

/** The names of the systems that would share the host's kernel. */
export function containersIn({ systems }: Blueprint, provider: Provider | undefined) {
  if (!provider?.capabilities.Containers) return [];
  const images = provider.images();
  return systems
    .filter(({ kind, imageId }) => (kind ?? images.find(({ Id }) => Id === imageId)?.Kind) !== 'vm')
    .map(({ name }) => name);
}

/** Why the organisation may not launch this blueprint on this host, if it may not. */
export async function containerProblem(
  db: Db,
  organisationId: string,
  blueprint: Blueprint,
  provider: Provider,
) {
  const [container] = containersIn(blueprint, provider);
  return container !== undefined && (await isVmOnly(db, organisationId)) ? refusalOf(container) : undefined;
}

/** Call in the transaction that has just stored or started these systems. The Admin Box is only a router. */
export async function assertMayRun(tx: Db, systems: { id: string }[]) {
  const container = await tx
    .selectFrom('systems')
    .innerJoin('ranges', 'ranges.id', 'systems.rangeId')
    .innerJoin('organisations', 'organisations.id', 'ranges.organisationId')
    .innerJoin('hosts', 'hosts.id', 'ranges.host')
    .select('systems.name')
    .where(hostHas('Containers'))
    .where('systems.id', '=', anyOf(systems.map(({ id }) => id)))
    .where((each) => each.and({ vmOnly: true, 'systems.kind': 'container', adminBox: false, power: 'on' }))
    .orderBy('systems.name')
    .executeTakeFirst();
  if (container) throw new ApiError('forbidden', refusalOf(container.name));
}
