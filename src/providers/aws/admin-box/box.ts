import * as aws from '@aws-sdk/client-ec2';
import { MINUTE_MS } from '../../../contract/units.ts';
import type { NetworkSpec } from '../../../engine/provider.ts';
import { UnreachableError } from '../../../engine/ssh.ts';
import { adminBoxRules, ensureGroup } from '../firewall.ts';
import { type Instance, isUp, launch, start, stop } from '../instances.ts';
import { ensureInterface } from '../interfaces.ts';
import { remove } from '../removal.ts';
import { findImages, instances } from '../resources.ts';
import { readScript } from '../scripts.ts';
import { note, type Site } from '../site.ts';
import { ownedBy, tagOf } from '../tags.ts';
import { AdminBoxOffError, adminBoxOwner, findAdminBox, runOnAdminBox } from './access.ts';
import { dnsmasqOf, hostsOf, resolvConfOf, rulesetOf } from './config.ts';

const SET_UP_LIMIT_MS = 15 * MINUTE_MS;
const BOOT_LIMIT_MS = 5 * MINUTE_MS;

/** The last thing that set-up.sh prints. */
const REPORT =
  /tiltyard-admin-box (?:ready (?<key>ssh-ed25519 [\d+/A-Za-z]{68})|failed: (?<failure>.*))\r?\n/;

export async function ensureAdminInterface(
  site: Site,
  VpcId: string,
  subnetId: string,
  network: NetworkSpec,
) {
  const owner = adminBoxOwner(site);
  const groupId = await ensureGroup(site, VpcId, owner, adminBoxRules(network));
  const { id, SourceDestCheck } = await ensureInterface(
    site,
    { ...owner, address: network.adminBox.address },
    async () => [subnetId, groupId],
  );
  if (SourceDestCheck !== false) {
    const letItForward = { NetworkInterfaceId: id, SourceDestCheck: { Value: false } };
    await site.ec2.send(new aws.ModifyNetworkInterfaceAttributeCommand(letItForward));
  }
  return id;
}

async function launchBox(site: Site, interfaceId: string, { cidr }: NetworkSpec) {
  const { catalog } = site.options;
  const ami = await catalog.resolve(catalog.adminBox.imageId, (query) => findImages(site.ec2, query));
  const userData = JSON.stringify({
    disable_root: false,
    write_files: [
      { path: '/root/set-up.sh', permissions: '0700', content: readScript('admin-box/set-up.sh') },
    ],
    runcmd: [['/root/set-up.sh', resolvConfOf(cidr)]],
  });
  return launch(site, {
    owner: adminBoxOwner(site),
    ami,
    type: catalog.adminBox.type,
    diskGb: ami.diskGb,
    interfaceId,
    userData: `#cloud-config\n${userData}\n`,
  });
}

/**
 * User data can be read back, so the box makes its own host key and prints the public half on its console.
 * That comes to us signed in to EC2, where nobody on the way could change it.
 */
async function pinHostKey(site: Site, box: Instance) {
  const { ec2, log } = site;
  log('Waiting for the Admin Box to set itself up');
  const report = await ec2.poll(SET_UP_LIMIT_MS, async () => {
    const { Output = '' } = await ec2.send(
      new aws.GetConsoleOutputCommand({ InstanceId: box.id, Latest: true }),
    );
    return REPORT.exec(Buffer.from(Output, 'base64').toString())?.groups;
  });
  if (report?.key) return note(site, instances, box, { 'host-key': report.key });

  // Set-up runs at the first boot only, so a retry needs a new box.
  await remove(ec2, instances, ownedBy(adminBoxOwner(site)), [box]);
  throw new Error(`The Admin Box could not set itself up: ${report?.failure ?? 'it never reported'}`);
}

async function configure(site: Site, network: NetworkSpec) {
  const files = {
    RULESET: rulesetOf(network),
    DNSMASQ: dnsmasqOf(network),
    HOSTS: hostsOf(network),
    RESOLV_CONF: resolvConfOf(network.cidr),
  };
  let reason = '';
  const done = await site.ec2.poll(BOOT_LIMIT_MS, () =>
    runOnAdminBox(site, 'network.sh', files).catch((error: unknown) => {
      if (!(error instanceof UnreachableError || error instanceof AdminBoxOffError)) throw error;
      reason = error.message;
      return undefined;
    }),
  );
  if (done === undefined) throw new Error(`${reason}. This server must be able to connect out to port 22`);
}

export async function ensureAdminBox(site: Site, interfaceId: string, network: NetworkSpec) {
  const found = await findAdminBox(site);
  const pinned = tagOf(found, 'host-key') !== undefined;

  // The VPN does not outlive a boot, so that nobody who was revoked meanwhile gets in.
  if (found && tagOf(found, 'vpn') && !(isUp(found) && network.adminBox.on))
    await note(site, instances, found, { vpn: '' });

  if (network.adminBox.on) {
    const box = found ? await start(site, found) : await launchBox(site, interfaceId, network);
    if (!pinned) await pinHostKey(site, box);
    await configure(site, network);
  } else if (found && pinned) {
    await stop(site, found, { graceful: true });
  } else if (found) {
    await remove(site.ec2, instances, ownedBy(adminBoxOwner(site)), [found]);
  }
}
