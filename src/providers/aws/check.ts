// A tiny range's whole life on a real account, to show that the provider works there.
import { randomBytes } from 'node:crypto';
import { firstUsableAddress } from '../../contract/ranges/network/addresses.ts';
import { adminSubnetOf, DEFAULT_RANGE_CIDR } from '../../contract/ranges/network/layout.ts';
import { defaultInbound, defaultOutbound } from '../../contract/ranges/network/rules.ts';
import { MINUTE_MS } from '../../contract/units.ts';
import { withVersions } from '../../engine/desired.ts';
import type { NetworkSpec, SystemSpec, Work } from '../../engine/provider.ts';
import { runScript } from '../../engine/scripts.ts';
import { generateSshKey } from '../../engine/ssh-keys.ts';
import { waitUntil } from '../../os/wait.ts';
import { amazonResolverOf } from './admin-box/config.ts';
import type { AwsProvider } from './provider.ts';
import { lastLines } from './scripts.ts';

/** What a check makes is tagged with this, and never with an organisation's id. */
export const CHECK_INSTALLATION = 'tiltyard-check';

export interface CheckStep {
  name: string;
  run(work: Work): Promise<void>;
}

const CIDR = DEFAULT_RANGE_CIDR;
const DOMAIN = 'check.test';
const [FIRST, SECOND, WINDOWS] = ['10.10.0.10', '10.10.1.10', '10.10.0.20'];

const NETWORK: NetworkSpec = {
  version: 'check',
  active: true,
  cidr: CIDR,
  subnets: Object.entries({ admin: adminSubnetOf(CIDR), front: '10.10.0.0/24', back: '10.10.1.0/24' }).map(
    ([id, cidr]) => ({ id, cidr, inbound: defaultInbound(CIDR, false), outbound: defaultOutbound(CIDR) }),
  ),
  domain: DOMAIN,
  dnsServers: [],
  egress: { allowed: [], blocked: [] },
  adminBox: { address: firstUsableAddress(adminSubnetOf(CIDR)), on: true },
  hosts: [{ hostname: 'neighbour', addresses: [WINDOWS] }],
};

/** Succeeds once Amazon's resolver has stopped answering, which it has five minutes to do. */
const RESOLVER_FALLS_SILENT = `python3 - <<'PY'
import socket, sys, time
question = b'ty\\1\\0\\0\\1' + bytes(6) + b'\\11amazonaws\\3com\\0\\0\\1\\0\\1'
with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as asker:
    asker.settimeout(2)
    for _ in range(60):
        try:
            asker.sendto(question, ('${amazonResolverOf(CIDR)}', 53))
            refused = asker.recv(512)[3] & 15 == 5
        except OSError:
            refused = True
        if refused:
            sys.exit()
        time.sleep(5)
sys.exit("Amazon's resolver still answers")
PY`;

/** Removes what any check has made, so that one that was cut short is cleared up by the next. */
async function clearChecks(provider: AwsProvider, work: Work) {
  const holdings = await provider.account.holdings();
  for (const rangeId of new Set(holdings.flatMap((each) => each.rangeId ?? [])))
    await provider.removeRange(rangeId, work);
  await provider.removeDisks([...new Set(holdings.flatMap((each) => each.diskId ?? []))], work);
}

export function planCheck(provider: AwsProvider, { windows }: { windows: boolean }) {
  const rangeId = `check-${randomBytes(6).toString('hex')}`;
  const [rangeKey, hostKey] = [generateSshKey(), generateSshKey()];
  let system: Omit<SystemSpec, 'version' | 'bootVersion'> = {
    id: 'linux',
    kind: 'vm',
    imageId: 'debian',
    savedDiskId: null,
    diskGeneration: 0,
    diskGb: 8,
    type: 't3.micro',
    ramGb: 1,
    vcpu: 2,
    kernelAccess: false,
    hostname: 'linux',
    domain: DOMAIN,
    dnsServers: [],
    interfaces: [{ subnetId: 'front', address: FIRST }],
    authorizedKey: rangeKey.publicKey,
    hostKey: hostKey.privateKey,
  };

  async function boot(changes: Partial<SystemSpec>, work: Work) {
    await provider.stopSystem(rangeId, system.id, { graceful: true }, work);
    system = { ...system, ...changes };
    await provider.ensureSystem(rangeId, withVersions(system, 0), work);
    await provider.startSystem(rangeId, system.id, work);
    if (!(await provider.awaitSystem(rangeId, system.id, work))) throw new Error('It never answered on SSH');
  }

  async function inside(address: string, source: string, work: Work) {
    const target = { rangeId, address, hostPublicKey: hostKey.publicKey, privateKey: rangeKey.privateKey };
    const type = address === WINDOWS ? 'powershell' : 'ssh';
    const { exitCode, output } = await runScript(provider, target, { type, source, variables: {} }, work);
    if (exitCode !== 0)
      throw new Error(`\`${source}\` ended with exit code ${exitCode}. ${lastLines(output)}`);
  }

  const linuxSteps: Record<string, CheckStep['run']> = {
    'Remove what an earlier check left': (work) => clearChecks(provider, work),
    async 'Check the quotas'() {
      const problem = await provider.account.overQuota({ ranges: 1, vcpu: 2 });
      if (problem) throw new Error(problem);
    },
    'Create the network and the Admin Box': (work) => provider.ensureNetwork(rangeId, NETWORK, work),
    'Launch a Debian system': (work) => boot({}, work),
    "Sign in with the range's key": (work) => inside(FIRST, 'test "$(hostname)" = linux', work),
    'Look up a name in the range': (work) =>
      inside(FIRST, `getent hosts neighbour | grep -F ${WINDOWS}`, work),
    async 'Reach the Internet through the Admin Box'(work) {
      const address = await provider.vpn.hostOf(rangeId);
      await inside(FIRST, `curl -sS -m 30 https://checkip.amazonaws.com | grep -xF ${address}`, work);
    },
    async 'Take a snapshot'(work) {
      await inside(FIRST, 'touch /root/before', work);
      await provider.saveDisks(rangeId, [{ systemId: system.id, diskId: rangeId }], work);
      await inside(FIRST, 'touch /root/after', work);
    },
    async 'Stop it, and give it another type, a larger disk and a second interface'(work) {
      const interfaces = [...system.interfaces, { subnetId: 'back', address: SECOND }];
      await boot({ type: 't3.small', diskGb: 10, interfaces }, work);
      await inside(FIRST, `test "$(free -m | awk '/^Mem/ { print $2 }')" -gt 1500`, work);
      await inside(FIRST, 'test "$(df -m --output=size / | tail -1)" -gt 9000', work);
      await inside(SECOND, 'test -e /root/after', work);
    },
    async 'Revert to the snapshot'(work) {
      await boot({ savedDiskId: rangeId, diskGeneration: 1 }, work);
      await inside(FIRST, 'test -e /root/before && test ! -e /root/after', work);
    },
    async "Turn the Internet off, and see that Amazon's resolver is off too"(work) {
      await provider.ensureNetwork(rangeId, { ...NETWORK, version: 'offline', egress: null }, work);
      await inside(FIRST, RESOLVER_FALLS_SILENT, work);
      await provider.ensureNetwork(rangeId, NETWORK, work);
    },
  };

  const windowsSteps: Record<string, CheckStep['run']> = {
    'Launch a Windows system'(work) {
      const interfaces = [{ subnetId: 'front', address: WINDOWS }];
      const image = { imageId: 'windows-2025', savedDiskId: null, diskGb: 30, type: 't3.medium' };
      return boot({ ...image, id: 'windows', hostname: 'neighbour', interfaces }, work);
    },
    'Run PowerShell in it': (work) => inside(WINDOWS, "if ((hostname) -ne 'neighbour') { exit 1 }", work),
    async 'Fetch its password'({ signal }) {
      const fetched = async () => (await provider.account.windowsPassword(rangeId, 'windows')) !== undefined;
      if (!(await waitUntil(fetched, 15 * MINUTE_MS, signal))) throw new Error('EC2 never had one');
    },
  };

  const removal: CheckStep = {
    name: 'Remove it all, and see that nothing is left',
    async run(work) {
      await provider.removeRange(rangeId, work);
      await provider.removeDisks([rangeId], work);
      const left = await provider.account.holdings();
      if (left.length > 0) throw new Error(`Still there: ${left.map(({ id }) => id).join(', ')}`);
    },
  };
  const steps = Object.entries({ ...linuxSteps, ...(windows && windowsSteps) }).map(([name, run]) => ({
    name,
    run,
  }));
  return { steps, removal };
}
