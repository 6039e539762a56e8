import { DEFAULT_HOST } from '../../../contract/hosts/hosting.ts';
import * as api from '../../../contract/installation/operator/endpoints.ts';
import { resumePaused } from '../../../contract/installation/operator/paused.ts';
import { isCidr, normalCidr } from '../../../contract/ranges/network/addresses.ts';
import { type ExerciseServices, handle } from '../../exercises/services.ts';
import { providerOf } from '../../hosts/registry/hosts.ts';
import { listOperators, setOperator } from '../../people/users/roles.ts';
import { everyone } from '../../platform/access/changes.ts';
import type { Feature } from '../../platform/http/routes.ts';
import { sizeOfType } from '../../ranges/model/catalog.ts';
import { resume } from '../backup/paused.ts';
import * as organisations from './organisations.ts';

export const operator: Feature<ExerciseServices> = {
  routes: [
    handle(api.listOrganisations, organisations.listOrganisations),
    handle(api.getOrganisation, organisations.getOrganisation),
    handle(api.createOrganisation, organisations.createOrganisation),
    handle(api.updateOrganisation, organisations.updateOrganisation),
    handle(api.inviteManager, organisations.inviteManager),
    handle(api.setOperator, setOperator),
    handle(resumePaused, resume),

    handle(api.getInstallation, async ({ db, config, providers, installation }) => ({
      Operators: await listOperators(db),
      LocalTypes: [...(providers.get(DEFAULT_HOST)?.types ?? [])],
      EgressOn: config.egress === 'on',
      EgressAllowed: installation.settings().egressAllowed,
    })),

    handle(api.setLocalPrices, async (services, { input }) => {
      const local = providerOf(services, DEFAULT_HOST);
      const prices = input.Prices.map(
        ({ TypeName, Price }) => [sizeOfType(local, TypeName).type, Price] as const,
      );
      await services.installation.change({ localPrices: Object.fromEntries(prices) });
      for (const topic of ['hosting', 'range']) services.changes.publish({ topic }, everyone);
    }),

    handle(api.setEgressAllowed, async ({ installation, reconciler, log }, { input }) => {
      const networks = input.Allowed.map((text) => (isCidr(text) ? normalCidr(text) : `${text}/32`));
      await installation.change({ egressAllowed: [...new Set(networks)] });
      reconciler.sweep().catch((error: unknown) => log.error({ err: error }, 'A sweep failed'));
    }),
  ],
};
