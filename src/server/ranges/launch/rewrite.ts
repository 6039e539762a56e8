import type { Updateable } from 'kysely';
import { anyOf, type Tx, updateRow } from '../../platform/database/database.ts';
import type { Tables } from '../../platform/database/tables.ts';
import type { BlueprintSubnet, BlueprintSystem } from '../../platform/database/tables/blueprint.ts';

type Row = { id: string };

const SECOND = 1;

const idsOf = (rows: Row[]) => anyOf(rows.map(({ id }) => id));

export async function rewriteSubnets(
  tx: Tx,
  removed: Row[],
  changed: { now: Row & { version: number }; wanted: BlueprintSubnet }[],
) {
  await tx.deleteFrom('subnets').where('id', '=', idsOf(removed)).execute();
  for (const { now, wanted } of changed) {
    const rules = { inbound: JSON.stringify(wanted.inbound), outbound: JSON.stringify(wanted.outbound) };
    const { name, description } = wanted;
    await updateRow(tx, 'subnets', now.id, { name, description, ...rules, version: now.version + 1 });
  }
}

export const deleteApps = (tx: Tx, apps: Row[]) =>
  tx.deleteFrom('apps').where('id', '=', idsOf(apps)).execute();

export const describeSystem = (
  tx: Tx,
  { id }: Row,
  { credentials, ...plain }: Pick<BlueprintSystem, 'name' | 'attacker' | 'credentials'>,
) => updateRow(tx, 'systems', id, { ...plain, credentials: JSON.stringify(credentials) });

export const addSecondInterface = (
  tx: Tx,
  { id, rangeId }: Row & { rangeId: string },
  place: { subnetId: string; address: string },
) =>
  tx
    .insertInto('interfaces')
    .values({ systemId: id, rangeId, position: SECOND, ...place })
    .execute();

export const removeSecondInterfaces = (tx: Tx, systems: Row[]) =>
  tx.deleteFrom('interfaces').where('systemId', '=', idsOf(systems)).where('position', '=', SECOND).execute();

export const rewriteScript = (tx: Tx, systemId: string, script: Updateable<Tables['launchScripts']>) =>
  tx.updateTable('launchScripts').set(script).where('systemId', '=', systemId).execute();
