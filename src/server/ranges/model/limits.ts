// Asking for a quota is a call to AWS, so it is done before a transaction and never inside one.
import { sql } from 'kysely';
import { ApiError } from '../../../contract/errors.ts';
import type { Resources } from '../../../contract/ranges/lifecycle/entities.ts';
import { HostUnavailableError, type Provider, type SharedMachine } from '../../../engine/provider.ts';
import { messageOf } from '../../../os/errors.ts';
import type { Db, Tx } from '../../platform/database/database.ts';
import type { Blueprint } from '../../platform/database/tables/blueprint.ts';
import { sizeOfType } from './catalog.ts';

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

export async function assertHostHasRoom(
  provider: Provider,
  ...wanted: Parameters<SharedMachine['shortage']>
) {
  const shortage = await provider.machine?.shortage(...wanted);
  if (shortage) throw new ApiError('resource_limits', `${EXCEEDED}: ${shortage}`);
}

export const demandOf = (provider: Provider, { systems }: Blueprint, ranges = 1) => ({
  ranges,
  vcpu: ranges * systems.reduce((sum, { type }) => sum + sizeOfType(provider, type).vcpu, 0),
});

export async function assertWithinQuota(provider: Provider, demand: { ranges: number; vcpu: number }) {
  if (demand.ranges === 0 && demand.vcpu <= 0) return;
  const refusal = await provider.account?.overQuota(demand).catch((error: unknown) => {
    const cause = error instanceof HostUnavailableError ? 'cannot be reached' : 'would not give its quotas';
    throw new ApiError('hosting_unavailable', `${provider.name} ${cause}. ${messageOf(error)}`);
  });
  if (refusal) throw new ApiError('resource_limits', `Exceeds Resource limits: ${refusal}`);
}
