// This folder brings in the AWS SDK, which is large. Reach it with `import()`, and only once an account is in use.
import type { HostCheck } from '../../contract/hosts/hosting.ts';
import type { ObservedRange, Provider, Work } from '../../engine/provider.ts';
import { ADMIN_BOX, createTunnels } from './admin-box/access.ts';
import { runPlaybook } from './admin-box/playbooks.ts';
import { createVpnService } from './admin-box/vpn.ts';
import { connectEc2 } from './api.ts';
import { isAlive, isUp } from './instances.ts';
import { ensureNetwork } from './network.ts';
import type { AwsOptions } from './options.ts';
import { overQuota } from './quotas.ts';
import { listHoldings, removeAll } from './removal.ts';
import { instances, OF_A_RANGE, vpcs } from './resources.ts';
import { removeDisks, saveDisks } from './saved-disks.ts';
import type { Site } from './site.ts';
import { createSystems } from './systems.ts';
import { ownedBy, tagOf } from './tags.ts';
import { createWatch } from './watch.ts';

const CAPABILITIES = {
  Containers: false,
  Imports: false,
  Amis: true,
  SavesAtOnce: false,
  InBackup: false,
  Billed: true,
};

function checkOf(problem: string | undefined, region: string): HostCheck {
  if (problem === undefined) return { Name: 'AWS', Status: 'ok', Detail: `EC2 in ${region}` };
  const Mend = 'Check that this server can reach AWS, and that the role or its credentials still exist.';
  return { Name: 'AWS', Status: 'failed', Detail: problem, Mend };
}

/** Ranges on EC2, in one region of one account. */
export function createAwsProvider(options: AwsOptions) {
  const { id, name, region, catalog, installationId: installation } = options;
  const { during, close: disconnect } = connectEc2(options);
  const closing = new AbortController();
  const unasked: Work = { signal: closing.signal, log() {} };
  const siteOf = (range: string, work = unasked): Site => ({
    ...work,
    options,
    ec2: during(work.signal),
    owner: { installation, range },
  });

  const tunnels = createTunnels();
  const dial: Provider['dial'] = (rangeId, address, port) => tunnels.dial(siteOf(rangeId), address, port);
  const systems = createSystems({ dial });
  const watch = createWatch(during, installation);

  async function observe({ ec2, owner }: Site): Promise<ObservedRange> {
    const [networks, listed] = await Promise.all([
      vpcs.list(ec2, ownedBy(owner)),
      instances.list(ec2, ownedBy(owner)),
    ]).catch((error: unknown) => {
      watch.compare({ answers: false });
      throw error;
    });
    watch.compare({ answers: true });
    const vpc = networks.find((each) => tagOf(each, 'version'));
    const alive = listed.filter(isAlive);
    const adminBox = alive.find((each) => tagOf(each, 'role') === ADMIN_BOX);
    const entries = alive.flatMap((instance) => {
      const systemId = tagOf(instance, 'system');
      return systemId ? [[systemId, systems.observe(instance, systemId, isUp(adminBox))] as const] : [];
    });
    return {
      networkVersion: isUp(adminBox) === (tagOf(vpc, 'power') === 'on') ? tagOf(vpc, 'version') : undefined,
      vpnVersion: (isUp(adminBox) && tagOf(adminBox, 'vpn')) || undefined,
      systems: Object.fromEntries(entries),
      disksNeedNetwork: true,
      terminations: { adminBoxGone: !adminBox },
    };
  }

  const provider = {
    id,
    name,
    types: catalog.types,
    kind: 'aws',
    capabilities: CAPABILITIES,
    adminBox: { os: catalog.adminBox.os, type: catalog.adminBox.type, hasConsole: false },

    status: () => ({ ready: watch.problem() === undefined, checks: [checkOf(watch.problem(), region)] }),
    images: () => catalog.images,
    account: {
      overQuota: (demand) => overQuota(during(closing.signal), options, demand),
      holdings: () => listHoldings(during(closing.signal), installation),
      windowsPassword: (rangeId, systemId) => systems.windowsPassword(siteOf(rangeId), systemId),
    },
    subscribe: (listener) => watch.subscribe(listener),

    observe: (rangeId) => observe(siteOf(rangeId)),
    async ensureNetwork(rangeId, network, work) {
      if (!network.adminBox.on) tunnels.close(rangeId);
      await ensureNetwork(siteOf(rangeId, work), network);
    },
    ensureSystem: (rangeId, system, work) => systems.ensure(siteOf(rangeId, work), system),
    startSystem: (rangeId, systemId, work) => systems.start(siteOf(rangeId, work), systemId),
    awaitSystem: (rangeId, systemId, work) => systems.await(siteOf(rangeId, work), systemId),
    stopSystem: (rangeId, systemId, how, work) => systems.stop(siteOf(rangeId, work), systemId, how),
    removeSystem: (rangeId, systemId, work) => systems.remove(siteOf(rangeId, work), systemId),
    async removeRange(rangeId, work) {
      const { ec2, owner, log } = siteOf(rangeId, work);
      tunnels.close(rangeId);
      systems.forgetRange(rangeId);
      await removeAll(ec2, OF_A_RANGE, owner, log);
    },

    saveDisks(rangeId, disks, work) {
      const site = siteOf(rangeId, work);
      return saveDisks(site, disks, (systemId) => systems.flush(site, systemId));
    },
    removeDisks: (diskIds, { signal, log }) => removeDisks({ ec2: during(signal), options, log }, diskIds),
    dial,
    vpn: createVpnService(siteOf, (rangeId) => watch.emit({ type: 'range', rangeId })),
    runPlaybook: (rangeId, job, work) => runPlaybook(siteOf(rangeId, work), job),
  } satisfies Provider;

  return {
    provider,
    close: () => {
      closing.abort();
      watch.close();
      tunnels.closeAll();
      disconnect();
    },
  };
}

export type AwsProvider = ReturnType<typeof createAwsProvider>['provider'];
