import type { TestProject } from 'vitest/node';
import { connectOwnAccount } from '../../src/contract/hosts/aws/endpoints.ts';
import { listOrganisations, updateOrganisation } from '../../src/contract/installation/operator/endpoints.ts';
import { startAwsDouble } from './aws/double.ts';
import { localGuests } from './aws/local-guests.ts';
import { motoMissing } from './aws/moto.ts';
import { hostingMissing, type Installation, startInstallation } from './installation.ts';
import { scratchFolder } from './scratch.ts';

async function moveToAws(installation: Installation, Region: string) {
  const { call } = installation;
  await installation.hostReady();
  await call(connectOwnAccount, { Region });
  for (const { OrganisationId } of (await call(listOrganisations, {})).Organisations)
    await call(updateOrganisation, { OrganisationId, LocalHost: false });
}

/** A real installation whose ranges all go to the AWS double. Its host daemon runs the stand-ins for instances. */
export default async function setup(project: TestProject) {
  const missing = hostingMissing() ?? motoMissing();
  if (missing) return project.provide('machines', { url: '', token: '', data: '', missing, traits: [] });

  const data = await scratchFolder('installation');
  const aws = await startAwsDouble(localGuests(data));
  await aws.setQuotas({ vpcs: 50, gateways: 50, addresses: 50, vcpus: 500 });
  const installation = await startInstallation({ ...aws.env, TILTYARD_DATA: data }).catch(
    async (error: unknown) => {
      await aws.stop();
      throw error;
    },
  );
  const stop = () => aws.stop().finally(() => installation.remove());
  await moveToAws(installation, aws.access.region).catch(async (error: unknown) => {
    await stop();
    throw error;
  });
  project.provide('machines', { url: installation.url, token: installation.token, data, traits: [] });
  return stop;
}
