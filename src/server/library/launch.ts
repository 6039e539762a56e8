import { ApiError, rejectProblems } from '../../contract/errors.ts';
import { getHostChoices, getHosting } from '../../contract/hosts/hosting.ts';
import { launchRange } from '../../contract/ranges/lifecycle/endpoints.ts';
import { introDomainProblem } from '../../contract/ranges/network/validation.ts';
import { packagePath } from '../../os/package-root.ts';
import { hostsFor, presentHost, problemIn } from '../hosts/registry/hosts.ts';
import { globalAbilitiesOf, manages } from '../platform/access/policy.ts';
import { accessTemplateOrCopy } from '../platform/access/template-access.ts';
import type { Call, Feature } from '../platform/http/routes.ts';
import type { Secrets } from '../platform/secrets.ts';
import { blankBlueprint } from '../ranges/launch/blank.ts';
import { type Order, presentChoices } from '../ranges/launch/choice.ts';
import { launch } from '../ranges/launch/launch.ts';
import { handle, type RangeServices } from '../ranges/services.ts';
import { folderOnDisk } from './range-files/folder.ts';
import { readRangeFile, stockBlueprintOf } from './range-files/read.ts';
import { launchOrderOf, orderOf, personalise } from './templates/launch.ts';
import { holdTemplate } from './templates/versions.ts';

async function introRange(secrets: Secrets, givenDomain = '') {
  const domain = givenDomain.trim().toLowerCase();
  rejectProblems({ 'Variables.domain_name': introDomainProblem(domain) });
  const folder = await folderOnDisk(packagePath('examples/intro'), 'range');
  const plan = readRangeFile(folder, { domain_name: domain });
  const { name, description, readmes } = plan;
  return { name, description, readmes, blueprint: stockBlueprintOf(secrets, plan) };
}

type LaunchCall = Call<typeof launchRange>;

async function whatToLaunch(services: RangeServices, { actor, input }: LaunchCall) {
  if (input.LabId) {
    const { id } = await accessTemplateOrCopy(services.db, actor, input.LabId);
    const held = await holdTemplate(services.db, id);
    const { overrides, readmes } = await personalise(services, held, input.Variables);
    const { name, description } = held.template;
    const order = launchOrderOf(held, actor.organisationId, overrides);
    return { ...order, readmes, columns: { ...order.columns, name, description } };
  }
  if (input.type === 'intro') {
    const { name, description, ...intro } = await introRange(services.secrets, input.Variables?.domain_name);
    return { ...intro, columns: { name, description } };
  }
  if (!input.Name) throw ApiError.onField('Name', 'Range must have a name');
  return { blueprint: blankBlueprint(input), columns: { name: input.Name, description: '' } };
}

/** What a launch screen is about to launch, as far as the choice of a host depends on it. */
async function orderToLaunch(
  { db, secrets }: RangeServices,
  { actor, input }: Call<typeof getHostChoices>,
): Promise<Order> {
  const { organisationId } = actor;
  if (input.LabId) {
    const { id } = await accessTemplateOrCopy(db, actor, input.LabId);
    return orderOf(await holdTemplate(db, id), organisationId);
  }
  const blank = { Subnets: [{ name: 'Subnet', cidr: '10.10.0.0/24', admin: false }] };
  return {
    organisationId,
    blueprint: input.type ? (await introRange(secrets, 'range.test')).blueprint : blankBlueprint(blank),
  };
}

async function launchChosen(services: RangeServices, call: LaunchCall) {
  const { organisationId, userId } = call.actor;
  const { columns, ...order } = await whatToLaunch(services, call);
  const {
    Name: name = columns.name,
    Description: description = columns.description,
    Host: host,
  } = call.input;
  return launch(services, {
    ...order,
    organisationId,
    userId,
    host,
    columns: { ...columns, name, description },
  });
}

export const hosting: Feature<RangeServices> = {
  routes: [
    handle(launchRange, launchChosen),
    handle(getHosting, async (services, { actor }) => ({
      Hosts: (await hostsFor(services, actor.organisationId)).map(({ provider, ready, checks }) => {
        // The checks name the host's kernel and folders, which is nothing for its attackers in training.
        const Checks = manages(actor) ? checks : [];
        return {
          ...presentHost(provider),
          Ready: ready,
          Problem: globalAbilitiesOf(actor).canLaunchRanges ? problemIn({ ready, checks }) : undefined,
          Emulates: provider.screens?.emulates(),
          Checks,
        };
      }),
    })),

    handle(getHostChoices, async (services, call) =>
      presentChoices(services, await orderToLaunch(services, call)),
    ),
  ],
};
