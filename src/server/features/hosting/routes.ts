import { getHostChoices, getHosting } from '../../../contract/hosting.ts';
import { globalAbilitiesOf, manages } from '../../access/policy.ts';
import { type Feature, handle } from '../../platform/http/routes.ts';
import { orderToLaunch } from '../ranges/launch.ts';
import { presentChoices } from './choice.ts';
import { hostsFor, problemIn } from './hosts.ts';
import { regionOf } from './names.ts';

export const hosting: Feature = {
  routes: [
    handle(getHosting, async (services, { actor }) => ({
      Hosts: (await hostsFor(services, actor.organisationId)).map(({ provider, ready, checks }) => {
        // The checks name the host's kernel and folders, which is nothing for its attackers in training.
        const Checks = manages(actor) ? checks : [];
        return {
          Id: regionOf(provider.id),
          Name: provider.name,
          Ready: ready,
          Problem: globalAbilitiesOf(actor).canLaunchRanges ? problemIn({ ready, checks }) : undefined,
          Emulates: provider.emulates?.(),
          Checks,
        };
      }),
    })),

    handle(getHostChoices, async (services, call) =>
      presentChoices(services, await orderToLaunch(services, call)),
    ),
  ],
};
