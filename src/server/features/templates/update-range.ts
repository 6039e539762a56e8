import { ApiError } from '../../../contract/errors.ts';
import { ORIGINAL } from '../../../contract/snapshots/entities.ts';
import type * as api from '../../../contract/templates/endpoints.ts';
import type { Db } from '../../platform/database/database.ts';
import type { RangeRow } from '../../platform/database/tables/ranges.ts';
import { PUBLIC_ORGANISATION } from '../../platform/database/tables/scenarios.ts';
import type { Call } from '../../platform/http/routes.ts';
import { openValues } from '../../platform/sealed-values.ts';
import type { Services } from '../../platform/services.ts';
import { collectSoon } from '../captures/collect.ts';
import { systemsWithDisks } from '../captures/request.ts';
import { copyDocuments } from '../documents/copy.ts';
import { chooseHost } from '../hosting/choice.ts';
import { regionOf } from '../hosting/names.ts';
import { storeReadmes } from '../range-files/readmes.ts';
import { insertContents, rangeColumnsOf } from '../ranges/blueprint.ts';
import { changeRange, lockRange, wantRange } from '../ranges/intent.ts';
import { assertHostHasRoom, assertWithinLimits } from '../ranges/limits.ts';
import { subnetsOf } from '../ranges/present.ts';
import { systemsOf } from '../systems/queries.ts';
import { retireSystems } from '../systems/retire.ts';
import { lineageOf, orderOf } from './launch.ts';
import { personalise } from './personalise.ts';
import { pinnedVersionOf } from './pins.ts';
import { lostInUpdate } from './update-losses.ts';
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

export async function previewUpdate(services: Services, { range }: Call<typeof api.previewUpdate>) {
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
}

/** What was chosen for this range outlasts the update: its parameters' values, its auto-off and its way out. */
async function keepingChoices(services: Services, held: HeldTemplate, range: RangeRow) {
  const defaults = openValues(services.secrets, held.blueprint.sealedVariables);
  const chosen = Object.entries(openValues(services.secrets, range.sealedVariables)).filter(([name]) =>
    Object.hasOwn(defaults, name),
  );
  const { overrides, readmes } = await personalise(services, held, Object.fromEntries(chosen));
  const { internet, autoOffHours } = range;
  return { overrides: { ...overrides, internet, autoOffHours }, readmes };
}

export async function updateRange(
  services: Services,
  { rangeId, userId, previewed }: { rangeId: string; userId: string; previewed?: number },
) {
  const asked = await services.db.transaction().execute((tx) => lockRange(tx, rangeId));
  const expected = await templateOf(services.db, asked);
  const { overrides, readmes } = await keepingChoices(services, expected, asked);
  const putReadmes = await storeReadmes(services, readmes);
  const started = await changeRange(services, { rangeId, userId, title: 'Update Range' }, async (change) => {
    const { tx, range, systems, operationId } = change;
    const held = await templateOf(tx, range);
    if (held.version !== expected.version || held.version !== (previewed ?? held.version))
      throw new ApiError(
        'conflict',
        `The range would now get version ${held.version}. Look at the preview again`,
      );
    const order = orderOf(held, range.organisationId);
    const { provider, blueprint: placed } = await chooseHost(services, tx, order, regionOf(range.host));
    const blueprint = { ...placed, ...overrides };
    const running = systemsWithDisks(systems).filter(({ power }) => power === 'on');
    await assertHostHasRoom(provider, Math.max(0, blueprint.systems.length - running.length));

    const formerSubnets = await subnetsOf(tx, rangeId);
    await retireSystems(
      change,
      systems.filter(({ adminBox }) => !adminBox),
    );
    await tx.deleteFrom('systems').where('rangeId', '=', rangeId).where('adminBox', '=', true).execute();
    await tx.deleteFrom('snapshots').where('rangeId', '=', rangeId).execute();
    await tx.deleteFrom('apps').where('rangeId', '=', rangeId).execute();
    await tx.deleteFrom('subnets').where('rangeId', '=', rangeId).execute();

    await wantRange(change, rangeId, {
      ...rangeColumnsOf(blueprint),
      ...lineageOf(held),
      activeAt: services.now(),
    });
    await insertContents(
      tx,
      services.secrets,
      { provider, range, operationId, userId, formerSubnets },
      blueprint,
    );
    await copyDocuments(tx, held.captureId, rangeId, { replace: true });
    await putReadmes(tx, rangeId);
    await assertWithinLimits(tx, range.organisationId);
  });
  await collectSoon(services);
  return started;
}
