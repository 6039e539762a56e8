import { sql } from 'kysely';
import { ApiError } from '../../../contract/errors.ts';
import { wordsOf } from '../../../contract/fields.ts';
import * as api from '../../../contract/ranges/systems/endpoints.ts';
import * as settings from '../../../contract/ranges/systems/settings.ts';
import { hostNamed, providerOf } from '../../hosts/registry/hosts.ts';
import { globalAbilitiesOf, manages } from '../../platform/access/policy.ts';
import { accessRange, accessSystem, visibleRanges } from '../../platform/access/range-access.ts';
import { containing } from '../../platform/database/paging.ts';
import type { Feature } from '../../platform/http/routes.ts';
import { customImagesOf } from '../images/catalog.ts';
import { imageNamed } from '../model/catalog.ts';
import { changeRange, wantSystems } from '../model/intent.ts';
import { isVmOnly } from '../model/restrictions.ts';
import { retakeOriginal } from '../saved-disks/original.ts';
import { handle, type Handler, type RangeServices } from '../services.ts';
import { addSystem } from './add.ts';
import { saveSystemInfo, saveSystemNetwork, saveSystemSpecs } from './edit.ts';
import { sshTargetOf } from './reach.ts';
import { saveCredentials } from './save-credentials.ts';

const ADDRESSES = sql<
  string[]
>`array(select address from interfaces where system_id = systems.id order by position)`;
const OWN_WORDS = sql<string>`concat_ws(' ', systems.name, hostname, array_to_string(${ADDRESSES}, ' '))`;

const findSystems: Handler<typeof api.findSystems> = async ({ db }, { actor, input }) => {
  const patterns = wordsOf(input.search).map(containing);
  if (patterns.length === 0) return { Systems: [] };
  const rows = await visibleRanges(db, actor)
    .clearSelect()
    .innerJoin('systems', 'systems.rangeId', 'ranges.id')
    .select(['systems.id', 'systems.rangeId', 'systems.name', 'hostname', 'state', 'systems.changedAt'])
    .select(['ranges.name as rangeName', ADDRESSES.as('addresses')])
    .where('systems.deleted', '=', false)
    .$if(!manages(actor), (query) =>
      query.where((row) =>
        row.or([row('attacker', '=', true), row('rangePermissions.permission', '!=', 'limited')]),
      ),
    )
    .where((row) => row.or(patterns.map((pattern) => row(OWN_WORDS, 'ilike', pattern))))
    .where((row) =>
      row.and(patterns.map((pattern) => row(sql`${OWN_WORDS} || ' ' || ranges.name`, 'ilike', pattern))),
    )
    .orderBy('ranges.createdAt', 'desc')
    .orderBy('systems.position')
    .limit(input.pageSize)
    .execute();
  return {
    Systems: rows.map((row) => ({
      InstanceId: row.id,
      Name: row.name,
      Hostname: row.hostname,
      State: row.state,
      LastChange: row.changedAt.getTime(),
      Addresses: row.addresses,
      VpcId: row.rangeId,
      RangeName: row.rangeName,
    })),
  };
};

export const systems: Feature<RangeServices> = {
  routes: [
    handle(api.getImages, async (services, { actor, input }) => {
      const { db } = services;
      const access = input.VpcId ? await accessRange(db, actor, input.VpcId, 'canAccess') : undefined;
      const provider = access
        ? providerOf(services, access.range.host)
        : await hostNamed(services, actor.organisationId, undefined);
      const builds = access?.abilities.canEdit ?? globalAbilitiesOf(actor).canLaunchRanges;
      const custom = builds ? await customImagesOf(db, actor, provider.id) : [];
      const image = input.ImageId
        ? (custom.find(({ Id }) => Id === input.ImageId) ?? imageNamed(provider, input.ImageId))
        : undefined;
      const system =
        access && input.InstanceId
          ? await accessSystem(db, access.range.id, access.abilities, input.InstanceId)
          : undefined;
      const VmOnly = provider.capabilities.Containers && (await isVmOnly(db, actor.organisationId));
      return {
        Images: [...provider.images(), ...custom].filter(({ Kind }) => !VmOnly || Kind === 'vm'),
        VmOnly,
        Emulates: provider.screens?.emulates(),
        systemTypes: [...provider.types],
        Types: provider.types.map(({ Id }) => Id),
        Pricing: Object.fromEntries(
          provider.types.flatMap(({ Id, Price }) => (Price === undefined ? [] : [[Id, Price]])),
        ),
        PriceNote: provider.priceNote,
        ImageId: system?.imageId ?? image?.Id,
        DiskSize: system?.diskGb ?? image?.DiskSize,
      };
    }),

    handle(api.findSystems, findSystems),
    handle(api.addSystem, addSystem),

    handle(settings.saveSystemInfo, saveSystemInfo),
    handle(settings.saveSystemSpecs, saveSystemSpecs),
    handle(settings.saveSystemNetwork, saveSystemNetwork),
    handle(settings.saveCredentials, saveCredentials),

    handle(api.deleteSystem, (services, { actor, range, system }) => {
      if (system.adminBox) throw new ApiError('wrong_state', 'The Admin Box cannot be deleted');
      const request = { rangeId: range.id, userId: actor.userId, title: `Delete ${system.name}` };
      return changeRange(services, request, async (change) => {
        await wantSystems(change, [system], { deleted: true, power: 'off', state: 'deleting' });
        if (system.failure) await retakeOriginal(change.tx, range.id, change.operationId);
      });
    }),

    handle(api.openConsole, async (services, { range, system }) => {
      await sshTargetOf(services, range, system.id);
      return { url: `/console/${range.id}/${system.id}` };
    }),
  ],
};
