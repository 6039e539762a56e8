import { sql } from 'kysely';
import { ApiError } from '../../../contract/errors.ts';
import type { Resources } from '../../../contract/ranges/entities.ts';
import type { Provider } from '../../../engine/provider.ts';
import type { Db, Tx } from '../../platform/database/database.ts';

const EXCEEDED = 'Exceeds Resource limits';

const limitsOf = (db: Db, organisationId: string) =>
  db.selectFrom('organisations').select(['ramLimitGb', 'vcpuLimit']).where('id', '=', organisationId);

const usageOf = (db: Db, organisationId: string) =>
  db
    .selectFrom('systems')
    .innerJoin('ranges', 'ranges.id', 'systems.rangeId')
    .select([
      sql<number>`coalesce(sum(ram_gb), 0)`.as('ramGb'),
      sql<number>`coalesce(sum(vcpu), 0)::int`.as('vcpu'),
    ])
    .where('ranges.organisationId', '=', organisationId)
    .where('ranges.deletion', 'is', null)
    .where('systems.power', '=', 'on')
    .where('systems.state', '!=', 'launch failed')
    .executeTakeFirstOrThrow();

export async function resourcesOf(db: Db, organisationId: string): Promise<Resources> {
  const [limits, usage] = await Promise.all([
    limitsOf(db, organisationId).executeTakeFirstOrThrow(),
    usageOf(db, organisationId),
  ]);
  return {
    RAM: { usage: usage.ramGb, limit: limits.ramLimitGb ?? undefined },
    vCPU: { usage: usage.vcpu, limit: limits.vcpuLimit ?? undefined },
  };
}

/**
 * Call last in a transaction that turns systems on or grows them, so that they count.
 * The lock makes such transactions take turns, and so they cannot overrun a limit together.
 */
export async function assertWithinLimits(tx: Tx, organisationId: string) {
  const { ramLimitGb, vcpuLimit } = await limitsOf(tx, organisationId)
    .forNoKeyUpdate()
    .executeTakeFirstOrThrow();
  if (ramLimitGb === null && vcpuLimit === null) return;
  const { ramGb, vcpu } = await usageOf(tx, organisationId);
  if (ramGb > (ramLimitGb ?? Infinity) || vcpu > (vcpuLimit ?? Infinity))
    throw new ApiError('resource_limits', EXCEEDED);
}

export async function assertHostHasRoom(provider: Provider, ...wanted: Parameters<Provider['shortage']>) {
  const shortage = await provider.shortage(...wanted);
  if (shortage) throw new ApiError('resource_limits', `${EXCEEDED}: ${shortage}`);
}
