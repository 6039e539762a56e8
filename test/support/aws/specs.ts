import { defaultInbound, defaultOutbound } from '../../../src/contract/ranges/network/rules.ts';
import { versionOf, withVersions } from '../../../src/engine/desired.ts';
import type { NetworkSpec, SystemSpec, Work } from '../../../src/engine/provider.ts';
import { generateSshKey } from '../../../src/engine/ssh-keys.ts';
import { catalog } from '../../../src/providers/aws/catalog/catalog.ts';
import { generateLaunchKey } from '../../../src/providers/aws/launch-key.ts';
import type { AwsAccess } from '../../../src/providers/aws/options.ts';
import { createAwsProvider } from '../../../src/providers/aws/provider.ts';

const CIDR = '10.10.0.0/16';
export const RANGE_KEY = generateSshKey();
export const HOST_KEY = generateSshKey();
const launchKey = await generateLaunchKey();

export const work: Work = { signal: new AbortController().signal, log() {} };

export const openProvider = (access: AwsAccess, installationId = 'ours') =>
  createAwsProvider({ ...access, id: 'aws', name: 'AWS', installationId, catalog, launchKey });

const subnet = (id: string, cidr: string) => ({
  id,
  cidr,
  inbound: defaultInbound(CIDR, false),
  outbound: defaultOutbound(CIDR),
});

export const ADMIN = subnet('admin', '10.10.255.240/28');
export const FRONT = subnet('front', '10.10.0.0/24');
export const BACK = subnet('back', '10.10.1.0/24');

export function network(changes: Partial<NetworkSpec> = {}): NetworkSpec {
  const spec = {
    active: true,
    cidr: CIDR,
    subnets: [ADMIN, FRONT],
    domain: 'lab.test',
    dnsServers: [],
    egress: null,
    adminBox: { address: '10.10.255.244', on: true },
    hosts: [],
    ...changes,
  };
  return { ...spec, version: versionOf(spec) };
}

export const system = (changes: Partial<SystemSpec> = {}, boot = 1) =>
  withVersions(
    {
      id: 'web',
      kind: 'vm',
      imageId: 'debian',
      savedDiskId: null,
      diskGeneration: 1,
      diskGb: 8,
      type: 't3.micro',
      ramGb: 1,
      vcpu: 2,
      kernelAccess: false,
      hostname: 'web',
      domain: 'lab.test',
      dnsServers: [],
      interfaces: [{ subnetId: 'front', address: '10.10.0.10' }],
      authorizedKey: RANGE_KEY.publicKey,
      hostKey: HOST_KEY.privateKey,
      ...changes,
    },
    boot,
  );
