// The operator can keep an organisation off the host's kernel.
import { ApiError } from '../../../contract/errors.ts';
import { VM_ONLY } from '../../../contract/systems/virtual-machines.ts';
import type { Provider } from '../../../engine/provider.ts';
import { anyOf } from '../../platform/database/columns.ts';
import type { Db } from '../../platform/database/database.ts';
import { LOCAL_HOST } from '../hosting/names.ts';
import type { Blueprint } from '../ranges/blueprint.ts';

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
  const images = provider?.images() ?? [];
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
  const [container] = provider.id === LOCAL_HOST ? containersIn(blueprint, provider) : [];
  return container !== undefined && (await isVmOnly(db, organisationId)) ? refusalOf(container) : undefined;
}

/** Call in the transaction that has just stored or started these systems. The Admin Box is only a router. */
export async function assertMayRun(tx: Db, systems: { id: string }[]) {
  const container = await tx
    .selectFrom('systems')
    .innerJoin('ranges', 'ranges.id', 'systems.rangeId')
    .innerJoin('organisations', 'organisations.id', 'ranges.organisationId')
    .select('systems.name')
    .where('systems.id', '=', anyOf(systems.map(({ id }) => id)))
    .where((each) =>
      each.and({ vmOnly: true, host: LOCAL_HOST, kind: 'container', adminBox: false, power: 'on' }),
    )
    .orderBy('systems.name')
    .executeTakeFirst();
  if (container) throw new ApiError('forbidden', refusalOf(container.name));
}
