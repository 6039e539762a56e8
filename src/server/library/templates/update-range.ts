import { ApiError } from '../../../contract/errors.ts';
import type * as api from '../../../contract/library/templates/endpoints.ts';
import { ORIGINAL } from '../../../contract/ranges/snapshots/entities.ts';
import { assertMayHost } from '../../hosts/registry/hosts.ts';
import { regionOf } from '../../hosts/registry/names.ts';
import type { Db } from '../../platform/database/database.ts';
import type { RangeRow } from '../../platform/database/tables/ranges.ts';
import { PUBLIC_ORGANISATION } from '../../platform/database/tables/scenarios.ts';
import { openValues } from '../../platform/secrets.ts';
import { copyDocuments } from '../../ranges/documents/change.ts';
import { putDocuments, storeReadmes } from '../../ranges/documents/readmes.ts';
import { rangeColumnsOf, replaceContents } from '../../ranges/launch/blueprint.ts';
import { chooseHost } from '../../ranges/launch/choice.ts';
import { changeRange, lockRange, wantRange } from '../../ranges/model/intent.ts';
import { assertHostHasRoom, assertWithinLimits } from '../../ranges/model/limits.ts';
import { systemsOf } from '../../ranges/model/systems.ts';
import { collectSoon } from '../../ranges/saved-disks/collect.ts';
import { systemsWithDisks } from '../../ranges/saved-disks/request.ts';
import type { Handler, RangeServices } from '../../ranges/services.ts';
import { lineageOf, orderOf, personalise } from './launch.ts';
import { lostInUpdate } from './update-losses.ts';
import { pinnedVersionOf } from './uses.ts';
import { type HeldTemplate, holdTemplate } from './versions.ts';

/** Whoever may relaunch the range needs no access to the template, but it must still be open to their organisation. */
async function templateOf(db: Db, range: RangeRow) {
  if (!range.templateName) throw new ApiError('wrong_state', 'This range was not launched from a template');
  const held =
    range.templateId && (await holdTemplate(db, range.templateId, await pinnedVersionOf(db, range)));
  const owners = [range.organisationId, PUBLIC_ORGANISATION];
  if (held && (held.template.isPublic || owners.includes(held.template.organisationId))) return held;
  throw new ApiError('wrong_state', "This range's template was deleted, or is no longer shared");
}

export const previewUpdate: Handler<typeof api.previewUpdate> = async (services, { range }) => {
  const { db } = services;
  const held = await templateOf(db, range);
  const { template, version, blueprint } = held;
  const present = systemsWithDisks(await systemsOf(db, range.id));
  const among = (systems: { hostname: string }[]) => (system: { hostname: string }) =>
    systems.some(({ hostname }) => hostname === system.hostname);
  const [stays, exists] = [among(blueprint.systems), among(present)];
  const snapshots = await db
    .selectFrom('snapshots')
    .select('id')
    .where('rangeId', '=', range.id)
    .where('id', '!=', ORIGINAL)
    .execute();

  return {
    TemplateName: template.name,
    FromVersion: range.templateVersion ?? version,
    ToVersion: version,
    Replaced: present.filter(stays).map(({ name }) => name),
    Removed: present.filter((system) => !stays(system)).map(({ name }) => name),
    Added: blueprint.systems.filter((system) => !exists(system)).map(({ name }) => name),
    Snapshots: snapshots.length,
    Lost: await lostInUpdate(
      services,
      { range, systems: present },
      held,
      await keepingChoices(services, held, range),
    ),
  };
};

/** What was chosen for this range outlasts the update: its parameters' values, its auto-off and its way out. */
async function keepingChoices(services: RangeServices, held: HeldTemplate, range: RangeRow) {
  const defaults = openValues(services.secrets, held.blueprint.sealedVariables);
  const chosen = Object.entries(openValues(services.secrets, range.sealedVariables)).filter(([name]) =>
    Object.hasOwn(defaults, name),
  );
  const { overrides, readmes } = await personalise(services, held, Object.fromEntries(chosen));
  const { internet, autoOffHours } = range;
  return { overrides: { ...overrides, internet, autoOffHours }, readmes };
}

export async function updateRange(
  services: RangeServices,
  { rangeId, userId, previewed }: { rangeId: string; userId: string; previewed?: number },
) {
  const asked = await services.db.transaction().execute((tx) => lockRange(tx, rangeId));
  const expected = await templateOf(services.db, asked);
  const { overrides, readmes } = await keepingChoices(services, expected, asked);
  const order = {
    ...orderOf(expected, asked.organisationId),
    blueprint: { ...expected.blueprint, ...overrides },
  };
  const { provider, blueprint } = await chooseHost(services, services.db, order, regionOf(asked.host));
  const running = systemsWithDisks(await systemsOf(services.db, rangeId)).filter(
    ({ power }) => power === 'on',
  );
  await assertHostHasRoom(provider, Math.max(0, blueprint.systems.length - running.length));
  const storedReadmes = await storeReadmes(services, readmes);
  const started = await changeRange(services, { rangeId, userId, title: 'Update Range' }, async (change) => {
    const { tx, range } = change;
    const held = await templateOf(tx, range);
    if (held.version !== expected.version || held.version !== (previewed ?? held.version))
      throw new ApiError(
        'conflict',
        `The range would now get version ${held.version}. Look at the preview again`,
      );
    await wantRange(change, rangeId, {
      ...rangeColumnsOf(blueprint),
      ...lineageOf(held),
      activeAt: services.now(),
    });
    await assertMayHost(tx, range);
    await replaceContents(change, services.secrets, { provider, userId }, blueprint);
    await copyDocuments(tx, held.captureId, rangeId, { replace: true });
    await putDocuments(tx, rangeId, storedReadmes);
    await assertWithinLimits(tx, range.organisationId);
  });
  await collectSoon(services);
  return started;
}
