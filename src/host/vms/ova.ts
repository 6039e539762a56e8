// An OVA is a tar of a descriptor and its disks. No name from it ever becomes a path: members are read as streams.
import { unescape } from 'node:querystring';
import type { Hardware } from '../../contract/ranges/systems/virtual-machines.ts';
import { pointsOutside, truncated } from './formats.ts';
import type { Tool } from './workshop.ts';

const MAX_DESCRIPTOR_BYTES = 1024 * 1024;

const leadsOut = (name: string) => /^(?:[/\\]|[a-z][\w+.-]*:)|(?:^|[/\\])\.\.(?:[/\\]|$)/i.test(name);
const quoted = (name: string) => JSON.stringify(name.slice(0, 100));
const plain = (name: string) => name.replace(/^\.\//, '');

/** In the plain C locale, tar would list a letter beyond ASCII as an escape. */
const TAR = ['env', 'LC_ALL=C.UTF-8', 'tar', '--file'];
const LIST = ['--list', '--verbose', '--numeric-owner', '--absolute-names', '--quoting-style=escape'];
const EXTRACT = ['--extract', '--to-stdout', '--no-recursion', '--occurrence', '--'];

async function membersOf(tool: Tool, archive: string) {
  const listing = await tool([...TAR, archive, ...LIST]).catch(() => {
    throw truncated('the archive cannot be read to its end');
  });
  return listing
    .split('\n')
    .filter(Boolean)
    .map((line) => {
      const [, type, size, name] = /^(.)\S+ \S+ +(\d+) \S+ \S+ +(.*)$/.exec(line) ?? [];
      if (name === undefined || (type !== '-' && type !== 'd'))
        throw pointsOutside('the archive holds a link or a device');
      if (leadsOut(name)) throw pointsOutside(`the archive holds the path ${quoted(name)}`);
      return { name, size: Number(size) };
    });
}

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

const filesNamedIn = (descriptor: string) =>
  [...descriptor.matchAll(/<(?:\w{1,20}:)?File\s[^<>]*?\bhref\s*=\s*(?:"([^"<]*)"|'([^'<]*)')/g)].map(
    (match) =>
      (match[1] ?? match[2] ?? '').replaceAll(/&(\w+);/g, (whole, name: string) => ENTITIES[name] ?? whole),
  );

const CONTROLLERS = { ide: 5, scsi: 6, sata: 20 };

/** What VMware's and VirtualBox's descriptors say of the machine, as far as this host has the same to offer. */
function hardwareIn(descriptor: string): Partial<Hardware> {
  const says = (pattern: RegExp) => pattern.test(descriptor);
  const holds = (type: number) => descriptor.includes(`ResourceType>${type}<`);
  return {
    ...(says(/key="firmware"\s+\w+:value="efi"|<Firmware type="EFI/i) && { Firmware: 'uefi' }),
    ...(says(/>vmware\.vtpm<|<TrustedPlatformModule type="v2_0"/) && { Tpm: true }),
    ...(holds(CONTROLLERS.ide) && !holds(CONTROLLERS.scsi) && !holds(CONTROLLERS.sata) && { DiskBus: 'ide' }),
    ...(says(/SubType>virtio(?:-net)?</i) && { NetworkCard: 'virtio' }),
    ...(says(/SubType>vmxnet3</i) && { NetworkCard: 'vmxnet3' }),
  };
}

/** The archive's one disk, and its hardware. Throws, with the reason, if it is unfit. */
export async function inspectOva(tool: Tool, archive: string) {
  const members = await membersOf(tool, archive);
  // tar may take a name for another member's, which can be sparse and of any size. Only the listed size was checked.
  const contentOf = ({ name, size }: (typeof members)[number], redirection = '') =>
    ['bash', '-o', 'pipefail', '-c', `"$@" | head --bytes "$0" ${redirection}`, String(size)].concat(
      TAR,
      archive,
      EXTRACT,
      name,
    );
  const ovf = members.find(({ name }) => /\.ovf$/i.test(name));
  if (!ovf) throw new Error('This is a tar archive, but not an OVA: it has no .ovf descriptor');
  if (ovf.size > MAX_DESCRIPTOR_BYTES) throw new Error("The OVA's descriptor is larger than 1 MB");
  const descriptor = await tool(contentOf(ovf));

  const files = filesNamedIn(descriptor);
  const outside = files.find(leadsOut);
  if (outside) throw pointsOutside(`its descriptor names ${quoted(outside)}`);
  const [wanted, ...more] = files.filter((name) => !/\.(?:iso|flp|nvram)$/i.test(name));
  if (wanted === undefined) throw new Error('The OVA has no disk');
  if (more.length > 0) throw new Error(`The OVA has ${more.length + 1} disks, and a system has one`);
  // A reference is a URL, but not every exporter escapes it as one.
  const disk = members.find(({ name }) => [wanted, unescape(wanted)].map(plain).includes(plain(name)));
  if (!disk) throw truncated(`the archive lacks its disk ${quoted(wanted)}`);

  return {
    hardware: hardwareIn(descriptor),
    diskBytes: disk.size,
    extractTo: (file: string) => tool(contentOf(disk, `>${file}`)),
  };
}
