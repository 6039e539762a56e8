import { getHosting } from '../../src/contract/hosts/hosting.ts';
import { listOrganisations, updateOrganisation } from '../../src/contract/installation/operator/endpoints.ts';
import { getImages } from '../../src/contract/ranges/systems/endpoints.ts';
import { startInstallation } from './installation.ts';
import { until } from './waiting.ts';

/** A real installation with two daemons, as the hosts `local` and `second`. */
export async function startTwoHosts(settings: NodeJS.ProcessEnv = {}) {
  const installation = await startInstallation({ ...settings, TILTYARD_FURTHER_HOSTS: 'second' });
  const { call } = installation;
  const [{ OrganisationId }] = (await call(listOrganisations, {})).Organisations;
  const change = (changes: object) => call(updateOrganisation, { OrganisationId, ...changes });

  const grant = (...Hosts: string[]) => change({ Hosts });

  /** Waits until both hosts have their images, and leaves them granted to the operator's organisation. */
  async function bothReady() {
    await grant('local');
    await installation.hostReady();
    await grant('second');
    await until('the second host has its images', async () => {
      if (!(await call(getHosting, {})).Hosts[1]?.Ready) return false;
      const { Images } = await call(getImages, {});
      return Images.length > 0 && Images.every(({ Pending }) => !Pending);
    });
    await grant('local', 'second');
  }

  return { ...installation, change, grant, bothReady };
}
