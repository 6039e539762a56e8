import { ApiError } from '../../../contract/errors.ts';
import type * as api from '../../../contract/hosts/aws/endpoints.ts';
import { awsRegion, type AwsRegion, type UncheckedRegion } from '../../../contract/hosts/aws/entities.ts';
import type { Holding, Provider, Work } from '../../../engine/provider.ts';
import { messageOf } from '../../../os/errors.ts';
import type { ExerciseServices, Handler } from '../../exercises/services.ts';
import { connectedAccount } from '../../hosts/aws/account.ts';
import { placeIn } from '../../hosts/aws/hosts.ts';
import type { Db } from '../../platform/database/database.ts';

async function wantedOn(db: Db, host: string) {
  const rows = await db
    .selectFrom('ranges')
    .select('id')
    .where('host', '=', host)
    .unionAll(
      db
        .selectFrom('systems')
        .innerJoin('ranges', 'ranges.id', 'systems.rangeId')
        .select('systems.id')
        .where('host', '=', host),
    )
    .unionAll(db.selectFrom('savedDisks').select('id').where('host', '=', host))
    .unionAll(db.selectFrom('diskCopies').select('savedDiskId as id').where('host', '=', host))
    .execute();
  return new Set(rows.map(({ id }) => id));
}

/** The largest unwanted thing that a holding is part of, and how to remove that. */
function unwantedOwner(provider: Provider, { diskId, rangeId, systemId }: Holding, wanted: Set<string>) {
  const owner = (id: string, remove: (work: Work) => Promise<void>) =>
    wanted.has(id) ? undefined : { id, remove };
  if (diskId) return owner(diskId, (work) => provider.removeDisks([diskId], work));
  if (!rangeId) return undefined;
  return (
    owner(rangeId, (work) => provider.removeRange(rangeId, work)) ??
    (systemId ? owner(systemId, (work) => provider.removeSystem(rangeId, systemId, work)) : undefined)
  );
}

const refusal = (error: unknown) => new ApiError('hosting_unavailable', messageOf(error));

/** AWS is read first. A record is stored before its resource is made, so nothing new can pass for an orphan. */
async function orphansIn(db: Db, region: AwsRegion, provider: Provider) {
  const holdings = (await provider.account?.holdings()) ?? [];
  const wanted = await wantedOn(db, provider.id);
  return holdings.flatMap((holding) => {
    const owner = unwantedOwner(provider, holding, wanted);
    return owner ? { region, holding, owner } : [];
  });
}

interface Findings {
  orphans: Awaited<ReturnType<typeof orphansIn>>;
  unchecked: UncheckedRegion[];
}

/**
 * Looks in every region that can be chosen, since an earlier connection of the account may have used any.
 * Many accounts close the regions that they do not use, so only a chosen one that refuses fails the sweep.
 */
async function sweep<T>(
  services: ExerciseServices,
  organisationId: string,
  act: (found: Findings) => T | Promise<T>,
) {
  const { db, secrets, aws } = services;
  const account = await connectedAccount(db, organisationId);
  const gateway = await aws.gateway();
  const opened = awsRegion.options.map((region) => ({
    region,
    ...gateway.openProvider(placeIn(account, region, secrets)),
  }));
  const findingsIn = ({ region, provider }: (typeof opened)[number]) =>
    orphansIn(db, region, provider).then(
      (orphans): Findings => ({ orphans, unchecked: [] }),
      (error: unknown): Findings => {
        if (account.regions.includes(region)) throw refusal(error);
        return { orphans: [], unchecked: [{ Region: region, Cause: messageOf(error) }] };
      },
    );
  try {
    const all = await Promise.all(opened.map(findingsIn));
    return await act({
      orphans: all.flatMap(({ orphans }) => orphans),
      unchecked: all.flatMap(({ unchecked }) => unchecked),
    });
  } finally {
    for (const { close } of opened) close();
  }
}

export const listOrphans: Handler<typeof api.listOrphans> = (services, { actor }) =>
  sweep(services, actor.organisationId, ({ orphans, unchecked }) => ({
    Orphans: orphans.map(({ region, holding, owner }) => ({
      Region: region,
      Id: holding.id,
      Kind: holding.kind,
      Owner: owner.id,
    })),
    Unchecked: unchecked,
  }));

export const removeOrphans: Handler<typeof api.removeOrphans> = (services, { actor, input }) =>
  sweep(services, actor.organisationId, async ({ orphans }) => {
    const chosen = orphans.filter(({ owner }) => input.Owners.includes(owner.id));
    const owners = new Map(chosen.map(({ region, owner }) => [`${region} ${owner.id}`, owner]));
    const work = { signal: services.aws.signal, log() {} };
    const outcomes = await Promise.allSettled([...owners.values()].map((owner) => owner.remove(work)));
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw refusal(outcome.reason);
    return { Removed: chosen.length };
  });
