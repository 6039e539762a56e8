import { isCidr, normalCidr } from '../../../contract/network/addresses.ts';
import * as api from '../../../contract/operator/endpoints.ts';
import { resumePaused } from '../../../contract/operator/paused.ts';
import { everyone } from '../../platform/changes.ts';
import { type Feature, handle } from '../../platform/http/routes.ts';
import { resume } from '../backup/paused.ts';
import { providerOf } from '../hosting/hosts.ts';
import { sizeOfType } from '../systems/catalog.ts';
import { listOperators, setOperator } from './operators.ts';
import * as organisations from './organisations.ts';

export const operator: Feature = {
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
      LocalTypes: [...(providers.get('local')?.types ?? [])],
      EgressOn: config.egress === 'on',
      EgressAllowed: installation.settings().egressAllowed,
    })),

    handle(api.setLocalPrices, async (services, { input }) => {
      const local = providerOf(services, 'local');
      const prices = input.Prices.map(
        ({ TypeName, Price }) => [sizeOfType(local, TypeName).type, Price] as const,
      );
      await services.installation.change({ localPrices: Object.fromEntries(prices) });
      for (const topic of ['hosting', 'range']) services.changes.publish({ topic }, everyone);
      return {};
    }),

    handle(api.setEgressAllowed, async ({ installation, reconciler, log }, { input }) => {
      const networks = input.Allowed.map((text) => (isCidr(text) ? normalCidr(text) : `${text}/32`));
      await installation.change({ egressAllowed: [...new Set(networks)] });
      reconciler.sweep().catch((error: unknown) => log.error({ err: error }, 'A sweep failed'));
      return {};
    }),
  ],
};
