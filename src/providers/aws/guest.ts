// What goes inside a system. Its user data holds nothing secret: keys follow over SSH, once it answers.
import ssh2 from 'ssh2';
import { MINUTE_MS } from '../../contract/units.ts';
import { versionOf } from '../../engine/desired.ts';
import type { Provider, SystemSpec } from '../../engine/provider.ts';
import { runScript } from '../../engine/scripts.ts';
import { connectSsh, runOverSsh, UnreachableError } from '../../engine/ssh.ts';
import { machineIdOf } from '../../os/machine-id.ts';
import type { Platform } from './catalog/stock-images.ts';
import { SSH_PORT } from './firewall.ts';
import { publicKeyOf } from './launch-key.ts';
import { lastLines, readScript } from './scripts.ts';
import type { Site } from './site.ts';

type Via = Pick<Provider, 'dial'>;

const LINUX_FIRST_BOOT = {
  // Puts the key pair, which is the launch key, in root's authorized_keys.
  disable_root: false,
  preserve_hostname: true,
  manage_etc_hosts: false,
  updates: { network: { when: ['boot', 'hotplug'] } },
};

export function userDataOf(platform: Platform, launchKey: string) {
  if (platform === 'linux') return `#cloud-config\n${JSON.stringify(LINUX_FIRST_BOOT)}\n`;
  const script = `$launchKey = '${publicKeyOf(launchKey)}'\n${readScript('windows-boot.ps1')}`;
  // An image that was saved without Sysprep runs only user data that is marked to persist.
  return `<powershell>\n${script}</powershell>\n<persist>true</persist>\n`;
}

/** Changes when a running system has to be told something. */
export const guestVersionOf = (system: SystemSpec) =>
  versionOf([system.hostname, system.domain, system.dnsServers, system.authorizedKey, system.bootVersion]);

const HANDSHAKE_TIMEOUT_MS = 20_000;

/** What windows-guest.ps1 exits with when it has begun a restart. */
const RESTARTING = 75;

/**
 * The key of whatever answers at an address. That can be trusted here and on no other network:
 * a VPC delivers a packet only to the interface that EC2 gave its address to.
 */
async function hostKeyAt(via: Via, rangeId: string, address: string) {
  const sock = await via.dial(rangeId, address, SSH_PORT);
  const client = new ssh2.Client();
  return new Promise<string>((resolve, reject) => {
    client.on('error', (error) => reject(new UnreachableError(`SSH to ${address} failed: ${error.message}`)));
    client.on('close', () => reject(new UnreachableError(`${address} closed the SSH connection`)));
    client.connect({
      sock,
      username: 'root',
      readyTimeout: HANDSHAKE_TIMEOUT_MS,
      algorithms: { serverHostKey: ['ssh-ed25519'] },
      hostVerifier(key: Buffer) {
        resolve(`ssh-ed25519 ${key.toString('base64')}`);
        return false;
      },
    });
  }).finally(() => sock.destroy());
}

const targetOf = ({ owner, options }: Site, system: SystemSpec) => ({
  rangeId: owner.range,
  address: system.interfaces[0]?.address ?? '',
  hostPublicKey: publicKeyOf(system.hostKey),
  privateKey: options.launchKey,
});

/**
 * Gives a system its names, its host key and the range's key, and checks that it answers with that host key.
 * An `UnreachableError` means that it is worth trying again.
 */
export async function setUpGuest(
  site: Site,
  via: Via,
  system: SystemSpec,
  platform: Platform,
  packages: string[],
) {
  const { launchKey } = site.options;
  const target = targetOf(site, system);
  const variables = {
    NAME: system.hostname,
    DOMAIN: system.domain,
    HOST_KEY: system.hostKey,
    RANGE_KEY: system.authorizedKey,
    LAUNCH_KEY: publicKeyOf(launchKey),
    PACKAGES: packages.join(' '),
  };
  const script =
    platform === 'linux'
      ? {
          type: 'ssh' as const,
          source: readScript('linux-guest.sh'),
          variables: {
            ...variables,
            IDENTITY: readScript('../guest-tools/identity'),
            MACHINE_ID: machineIdOf(system.id),
          },
        }
      : { type: 'powershell' as const, source: readScript('windows-guest.ps1'), variables };

  const hostPublicKey = await hostKeyAt(via, target.rangeId, target.address);
  const { exitCode, output } = await runScript(via, { ...target, hostPublicKey }, script, site);
  if (exitCode === RESTARTING) throw new UnreachableError('It is restarting, to take its name');
  if (exitCode !== 0)
    throw new Error(`Setting the system up ended with exit code ${exitCode}: ${lastLines(output)}`);
  (await connectSsh(via, target)).end();
}

export async function syncGuest(site: Site, via: Via, system: SystemSpec) {
  const signal = AbortSignal.any([site.signal, AbortSignal.timeout(MINUTE_MS)]);
  await runOverSsh(await connectSsh(via, targetOf(site, system)), { command: 'sync', signal, onOutput() {} });
}
