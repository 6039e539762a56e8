import type { Insertable, Selectable } from 'kysely';
import { ApiError } from '../../../contract/errors.ts';
import type { Provider } from '../../../engine/provider.ts';
import { generateSshKey } from '../../../engine/ssh-keys.ts';
import { assertMayHost } from '../../hosts/registry/hosts.ts';
import { midSentence } from '../../hosts/registry/names.ts';
import { grantRanges } from '../../people/users/grants.ts';
import type { Tx } from '../../platform/database/database.ts';
import type { Tables } from '../../platform/database/tables.ts';
import type { RangeTeamColumns } from '../../platform/database/tables/events.ts';
import { newId } from '../../platform/ids.ts';
import { putDocuments, storeReadmes } from '../documents/readmes.ts';
import { rangeChanged } from '../model/intent.ts';
import { assertHostHasRoom, assertWithinLimits, assertWithinQuota, demandOf } from '../model/limits.ts';
import { openOperation } from '../model/operations.ts';
import type { RangeServices } from '../services.ts';
import { insertContents, rangeColumnsOf } from './blueprint.ts';
import { chooseHost, type Order } from './choice.ts';

export interface LaunchOrder extends Order {
  /** The name of a host, or the one that the blueprint was built for. Without either, the usual one. */
  host?: string | Provider | null;
  /** Gets Editing on the range. Null when the product launches it. */
  userId: string | null;
  columns: Pick<
    Insertable<Tables['ranges']>,
    'name' | 'description' | 'teamSim' | 'templateId' | 'templateName' | 'templateVersion'
  > &
    Partial<Selectable<RangeTeamColumns>>;
  readmes?: Parameters<typeof storeReadmes>[1];
  /** Stores or locks what the blueprint refers to, before the range. It may call the launch off by throwing. */
  claim?: (tx: Tx) => Promise<unknown>;
  /** Adds what comes with the range, in the same transaction. */
  furnish?: (tx: Tx, started: { rangeId: string; operationId: string }) => Promise<unknown>;
}

export function assertGetsTools(provider: Provider, { internet = true, systems }: Order['blueprint']) {
  const fetches = (id?: string) =>
    provider.images().some(({ Id, FetchesTools }) => Id === id && FetchesTools);
  const bare = systems.find(({ savedDiskId, imageId }) => !savedDiskId && fetches(imageId));
  if (!bare || internet) return;
  const cause = `On ${midSentence(provider)}, ${bare.name} fetches its tools at the first boot`;
  throw new ApiError('wrong_state', `${cause}. Turn the Internet on, or use a template that was saved there`);
}

/** The host and the blueprint as it will be there, if there is room. It asks the host, so never call it in a transaction. */
export async function placeRange(services: RangeServices, order: Order & Pick<LaunchOrder, 'host'>) {
  const { host } = order;
  const { provider, blueprint } =
    host && typeof host === 'object'
      ? { provider: host, blueprint: order.blueprint }
      : await chooseHost(services, services.db, order, host);
  assertGetsTools(provider, blueprint);
  await assertWithinQuota(provider, demandOf(provider, blueprint));
  await assertHostHasRoom(provider, blueprint.systems.length);
  return { provider, blueprint };
}

export async function launch(services: RangeServices, order: LaunchOrder) {
  const { secrets } = services;
  const { organisationId, userId } = order;
  const { provider, blueprint } = await placeRange(services, order);
  const readmes = await storeReadmes(services, order.readmes ?? {});
  const range = { id: newId('vpc'), organisationId, host: provider.id };
  const { publicKey, privateKey } = generateSshKey();

  const OperationId = await services.db.transaction().execute(async (tx) => {
    await order.claim?.(tx);
    await assertMayHost(tx, range);
    const operationId = await openOperation(tx, { range, title: 'Launch', userId });
    const keys = { publicKey, sealedPrivateKey: secrets.seal(privateKey) };
    await tx
      .insertInto('ranges')
      .values({
        ...range,
        ...order.columns,
        ...rangeColumnsOf(blueprint),
        ...keys,
        operationId,
        launchedBy: userId,
      })
      .execute();
    if (userId) await grantRanges(tx, organisationId, [userId], [{ vpcId: range.id, permission: 'edit' }]);
    await insertContents(tx, secrets, { provider, range, operationId, userId }, blueprint);
    await order.furnish?.(tx, { rangeId: range.id, operationId });
    await putDocuments(tx, range.id, readmes);
    await assertWithinLimits(tx, organisationId);
    return operationId;
  });
  rangeChanged(services, range.id);
  return { VpcId: range.id, OperationId };
}
