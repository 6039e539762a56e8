// A restored copy names the same AWS resources as its original. It leaves them alone until its operator resumes.
import type { HostCheck } from '../../../contract/hosts/hosting.ts';
import type { AwsGateway } from '../../../engine/aws-gateway.ts';
import { HostUnavailableError, type Provider } from '../../../engine/provider.ts';

const PAUSED = {
  Name: 'AWS',
  Status: 'failed',
  Detail: 'AWS is paused, because this installation was restored from a backup.',
  Mend: 'The operator can resume it once the original has stopped for good.',
} satisfies HostCheck;

const refuse = () => Promise.reject(new HostUnavailableError(PAUSED.Detail));

/** Built member by member, so that a verb that providers gain later cannot slip through. */
const pausedProvider = (provider: Provider): Provider => ({
  id: provider.id,
  name: provider.name,
  types: provider.types,
  priceNote: provider.priceNote,
  kind: provider.kind,
  capabilities: provider.capabilities,
  adminBox: provider.adminBox,
  images: () => provider.images(),
  status: () => ({ ready: false, checks: [PAUSED] }),
  subscribe: () => () => {},
  account: { overQuota: refuse, holdings: refuse, windowsPassword: () => Promise.resolve(undefined) },
  observe: refuse,
  ensureNetwork: refuse,
  ensureSystem: refuse,
  startSystem: refuse,
  awaitSystem: refuse,
  stopSystem: refuse,
  removeSystem: refuse,
  removeRange: refuse,
  saveDisks: refuse,
  removeDisks: refuse,
  dial: refuse,
  vpn: { choosePort: refuse, hostOf: refuse, ensure: refuse, sessions: () => Promise.resolve([]) },
  runPlaybook: refuse,
});

/** It can still connect an account, which changes nothing in it. */
export const pausedGateway = (gateway: AwsGateway): AwsGateway => ({
  ownAccountId: (region) => gateway.ownAccountId(region),
  roleProblem: (role, region) => gateway.roleProblem(role, region),
  roleStack: (parameters, where) => gateway.roleStack(parameters, where),
  newLaunchKey: () => gateway.newLaunchKey(),
  openProvider(place) {
    const { provider, close } = gateway.openProvider(place);
    return { provider: pausedProvider(provider), close };
  },
  copyDisk: refuse,
  describeAmi: refuse,
});
