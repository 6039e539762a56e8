import { ApiError } from '../../../contract/errors.ts';
import * as api from '../../../contract/systems/endpoints.ts';
import * as settings from '../../../contract/systems/settings.ts';
import { globalAbilitiesOf } from '../../access/policy.ts';
import { accessRange, accessSystem } from '../../access/range-access.ts';
import { type Feature, handle, handleCommand, handleSocket } from '../../platform/http/routes.ts';
import { isVmOnly } from '../containment/vm-only.ts';
import { customImagesOf } from '../custom-images/catalog.ts';
import { providerOf } from '../hosting/hosts.ts';
import { LOCAL_HOST } from '../hosting/names.ts';
import { changeRange, wantSystems } from '../ranges/intent.ts';
import { retakeOriginal } from '../snapshots/original.ts';
import { addSystem } from './add.ts';
import { imageNamed } from './catalog.ts';
import { execCommand } from './exec.ts';
import { findSystems } from './find.ts';
import { saveSystemInfo } from './info.ts';
import { saveSystemNetwork } from './interfaces.ts';
import { sshTargetOf } from './reach.ts';
import { saveCredentials } from './save-credentials.ts';
import { saveSystemSpecs } from './specs.ts';
import { serveTerminal } from './terminal.ts';

export const systems: Feature = {
  routes: [
    handle(api.getImages, async (services, { actor, input }) => {
      const { db } = services;
      const access = input.VpcId ? await accessRange(db, actor, input.VpcId, 'canAccess') : undefined;
      const provider = providerOf(services, access?.range.host ?? 'local');
      const builds = access?.abilities.canEdit ?? globalAbilitiesOf(actor).canLaunchRanges;
      const custom = builds ? await customImagesOf(db, actor, provider.id) : [];
      const image = input.ImageId
        ? (custom.find(({ Id }) => Id === input.ImageId) ?? imageNamed(provider, input.ImageId))
        : undefined;
      const system =
        access && input.InstanceId
          ? await accessSystem(db, access.range.id, access.abilities, input.InstanceId)
          : undefined;
      const VmOnly = provider.id === LOCAL_HOST && (await isVmOnly(db, actor.organisationId));
      return {
        Images: [...provider.images(), ...custom].filter(({ Kind }) => !VmOnly || Kind === 'vm'),
        VmOnly,
        Emulates: provider.emulates?.(),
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

    handleCommand(api.execCommand, execCommand),

    handle(api.openConsole, async (services, { range, system }) => {
      await sshTargetOf(services, range, system.id);
      return { url: `/console/${range.id}/${system.id}` };
    }),

    handleSocket(api.openTerminal, serveTerminal),
  ],
};
