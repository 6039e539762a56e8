// Imports, hardware and layers of virtual machines, against a daemon on this host.
import { randomBytes } from 'node:crypto';
import { appendFile, copyFile, stat, symlink, truncate, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { IMPORTED_VM_IMAGE } from '../../src/contract/ranges/systems/virtual-machines.ts';
import { readHostKey } from '../../src/engine/host-keys.ts';
import type { ImageSource } from '../../src/engine/provider.ts';
import { connectSsh } from '../../src/engine/ssh.ts';
import { labelOf } from '../../src/host/protocol.ts';
import type { Manifest } from '../../src/host/storage/manifest.ts';
import { packagePath } from '../../src/os/package-root.ts';
import { run } from '../../src/os/run.ts';
import { newId } from '../../src/server/platform/ids.ts';
import { bareRange, startDaemon, type TestDaemon, work } from '../support/daemon.ts';
import { asRoot, hostingMissing } from '../support/installation.ts';
import { leftoversOf } from '../support/leftovers.ts';
import { requires } from '../support/requirements.ts';
import { scratchFolder } from '../support/scratch.ts';
import { lookAt } from '../support/screen.ts';
import { noVirtualMachines, SLOW_MS } from '../support/virtual-machines.ts';
import { genericKernel } from './generic-kernel.ts';
import { descriptorOf, makeInstallerIso, packOva } from './sample-images.ts';

vi.setConfig({ testTimeout: SLOW_MS });

let daemon: TestDaemon;
let range: Awaited<ReturnType<typeof bareRange>>;
let [folder, builtIn] = ['', ''];

const at = (name: string) => join(folder, name);
const onHost = (...names: string[]) => join(daemon.data, 'host', ...names);
const manifestAt = async (...names: string[]) =>
  JSON.parse(await asRoot('cat', onHost(...names))) as Manifest;
const qemuImg = (words: string) => run(['qemu-img', ...words.split(' ')], { cwd: folder });
const BUILT_IN = { kind: 'vm', imageId: 'debian-vm' } as const;
const from = (savedDiskId: string) => ({ kind: 'vm', imageId: IMPORTED_VM_IMAGE, savedDiskId }) as const;

if (requires(hostingMissing() ?? noVirtualMachines)) {
  beforeAll(async () => {
    [daemon, folder] = [await startDaemon(), await scratchFolder('images')];
    range = await bareRange(daemon.provider);
    await range.add(BUILT_IN, { boot: false });
    builtIn = at('built-in.qcow2');
    const [layer] = (await manifestAt('images/debian-vm.json')).layers;
    await asRoot('install', '-m', '644', onHost('layers', layer!.id, 'disk.qcow2'), builtIn);
  });
  afterAll(async () => {
    await daemon?.remove();
    await asRoot('rm', '-rf', folder);
  });
}

async function imported(source: ImageSource) {
  const [diskId, log] = [newId('disk'), [] as string[]];
  const result = await daemon.provider.imports!.importImage(diskId, source, {
    ...work,
    log: (line) => log.push(line),
  });
  return { diskId, log, ...result.machine };
}

/** Layers as one disk, by a name that qemu-img takes. */
function chainOf(layers: Manifest['layers']) {
  let chain = null;
  for (const { id } of layers) {
    const file = { driver: 'file', filename: onHost('layers', id, 'disk.qcow2') };
    chain = { driver: 'qcow2', file, backing: chain };
  }
  return `json:${JSON.stringify(chain)}`;
}

/** Nine megabytes of disk, most of it noise, with a partition table. */
async function smallDisk(format: string, options = '') {
  const disk = randomBytes(9 * 2 ** 20).fill(0, 0, 2 ** 20);
  disk.write('8000000083000000' + '00080000' + '00400000', 446, 'hex');
  disk.writeUInt16BE(0x55_aa, 510);
  await writeFile(at('small'), disk);
  await qemuImg(`convert -f raw -O ${format} ${options && `-o ${options} `}small small.${format}`);
  return at(`small.${format}`);
}

const FORMATS = [
  ['qcow2'],
  ['qcow2', 'extended_l2=on'],
  ['qcow2', 'compat=0.10,cluster_size=2M'],
  ['raw'],
  ['vmdk'],
  ['vmdk', 'subformat=streamOptimized'],
  ['vhdx', 'block_size=1M'],
] as [string, string?][];

describe('without a boot', () => {
  test.for(FORMATS)(
    '%s %s comes in byte for byte, and is refused when cut short',
    async ([format, options]) => {
      const vmDisk = await smallDisk(format, options);
      const { diskId, leastGb, hardware } = await imported({ vmDisk });
      expect([leastGb, hardware]).toEqual([
        1,
        { Firmware: 'bios', Tpm: false, DiskBus: 'sata', NetworkCard: 'e1000' },
      ]);
      const [layer] = (await manifestAt('disks', `${diskId}.json`)).layers;
      const stored = onHost('layers', layer!.id, 'disk.qcow2');
      expect(await asRoot('qemu-img', 'compare', '-F', 'raw', stored, at('small'))).toContain('identical');

      const { size } = await stat(vmDisk);
      for (const kept of [size - 2 ** 21, size >> 2, 600]) {
        await truncate(vmDisk, kept);
        await expect(imported({ vmDisk })).rejects.toThrow('truncated or damaged');
      }
    },
  );

  test.for(['-O qcow2', '-O qcow2 -o extended_l2=on', '-O qcow2 -c', '-O vmdk'])(
    'a disk made with %s is refused when cut inside its last cluster',
    async (options) => {
      await smallDisk('raw');
      // Noise would be stored as it is, and this is compressed.
      await appendFile(at('small'), randomBytes(2 ** 16).toString('hex'));
      await qemuImg(`convert -f raw ${options} small whole`);
      const [vmDisk, { size }] = [at('whole'), await stat(at('whole'))];
      await imported({ vmDisk });
      for (const lost of [1, 512, 20_000]) {
        await truncate(vmDisk, size - lost);
        await expect(imported({ vmDisk }), `${lost} bytes`).rejects.toThrow('truncated or damaged');
      }
    },
  );

  test('a blank qcow2, which ends inside its first table, is whole', async () => {
    await qemuImg('create -f qcow2 blank 3G');
    expect((await imported({ vmDisk: at('blank') })).leastGb).toBe(3);
  });

  test('a copy of a saved disk gets a new TPM, and a revert keeps the old one', async () => {
    const { diskId } = await imported({ vmDisk: await smallDisk('raw'), hardware: { Tpm: true } });
    const source = await range.add(from(diskId), { boot: false });
    const tpmOf = ({ id, spec }) =>
      onHost('ranges', range.rangeId, id, `machine-${spec().diskGeneration}/tpm-state`);
    await asRoot('sh', '-c', 'echo secrets >"$0"', tpmOf(source));
    const savedDiskId = await source.save();

    const copy = await range.add(from(savedDiskId), { boot: false });
    await source.rebuild({ savedDiskId, ownsSavedDisk: true }, { boot: false });
    expect([await asRoot('cat', tpmOf(copy)), (await asRoot('cat', tpmOf(source))).trim()]).toEqual([
      '',
      'secrets',
    ]);
    await Promise.all([source.remove(), copy.remove()]);
  });

  test('an OVA is read whatever its disk is called', async () => {
    await copyFile(await smallDisk('vmdk'), at('Café & Co.vmdk'));
    for (const href of ['Café &amp; Co.vmdk', 'Caf%C3%A9%20%26%20Co.vmdk']) {
      const descriptor = `\uFEFF${descriptorOf([href, 'lab.nvram']).replaceAll('\n', '\r\n')}`;
      const vmDisk = await packOva(at('named.ova'), descriptor, './Café & Co.vmdk');
      expect((await imported({ vmDisk })).leastGb).toBe(1);
    }
  });

  test('what is unknown, too big or points outside itself is refused with the reason, and leaves nothing', async () => {
    const vmdk = 'small.vmdk';
    await smallDisk('vmdk');
    await copyFile(at(vmdk), at('second.vmdk'));
    await symlink(at(vmdk), at('link.vmdk'));
    const created = (options: string, name: string, size = '1M') =>
      qemuImg(`create ${options} ${name} ${size}`).then(() => at(name));
    const written = (name: string, content: Buffer) => writeFile(at(name), content).then(() => at(name));
    const ova = (name: string, disks: string[], ...members: string[]) =>
      packOva(at(name), descriptorOf(disks), ...members);
    const cut = await ova('cut.ova', [vmdk], vmdk);
    await truncate(cut, 2 ** 22);

    const cases = [
      [await written('empty', Buffer.alloc(0)), 'The file is empty'],
      [await written('text', Buffer.from('lab'.repeat(5000))), 'not a qcow2, VMDK, VHDX or OVA'],
      [await makeInstallerIso(folder), 'This is an ISO image'],
      [await created('-f vdi', 'other'), 'This is a VDI disk'],
      [await created('-f qcow2', 'huge', '301G'), 'a disk of 301 GB'],
      [await created(`-f qcow2 -F vmdk -b ${at(vmdk)}`, 'backed'), 'outside itself: it has a backing file'],
      [
        await created(`-f qcow2 -o data_file=${at('data')}`, 'split'),
        'outside itself: it has an external data file',
      ],
      [await created(`-f vmdk -F vmdk -b ${at(vmdk)}`, 'child'), 'outside itself: it has a parent disk'],
      [
        await created('-f vmdk -o subformat=monolithicFlat', 'flat'),
        'outside itself: its extents are other files',
      ],
      [await ova('flat.ova', ['flat'], 'flat'), 'outside itself: its extents are other files'],
      [
        await ova('up.ova', [vmdk], '--transform=s,^small,../small,', vmdk),
        'the archive holds the path "../small.vmdk"',
      ],
      [await ova('absolute.ova', [vmdk], at(vmdk)), 'outside itself: the archive holds the path "/'],
      [await ova('link.ova', ['link.vmdk'], 'link.vmdk'), 'outside itself: the archive holds a link'],
      [await ova('url.ova', [`file://${at(vmdk)}`], vmdk), 'outside itself: its descriptor names "file:'],
      [await ova('two.ova', [vmdk, 'second.vmdk'], vmdk, 'second.vmdk'), 'The OVA has 2 disks'],
      [await ova('lacking.ova', [vmdk]), 'lacks its disk "small.vmdk"'],
      [cut, 'truncated or damaged'],
    ] as const;
    const layers = await asRoot('ls', onHost('layers'));
    for (const [vmDisk, reason] of cases) await expect(imported({ vmDisk }), vmDisk).rejects.toThrow(reason);

    await expect(imported({ iso: at(vmdk) })).rejects.toThrow('not an ISO image');
    await truncate(at('installer.iso'), 40_000);
    await expect(imported({ iso: at('installer.iso') })).rejects.toThrow('truncated or damaged');
    await truncate(at('text'), 2 ** 43);
    await expect(imported({ vmDisk: at('text') })).rejects.toThrow('disk is too full: this needs 8388608 MB');

    expect([await asRoot('ls', onHost('layers')), await asRoot('ls', onHost('drafts'))]).toEqual([
      layers,
      '',
    ]);
    expect(await leftoversOf(`${labelOf(daemon.data)}/disk-`)).toEqual([]);
  });

  test('a long line of snapshots stays shallow, keeps what was written and erased, and is collected', async () => {
    const base = (await imported({ vmDisk: await smallDisk('raw') })).diskId;
    const before = await asRoot('ls', onHost('layers'));
    const system = await range.add({ ...from(base), diskGb: 1 }, { boot: false });
    const saved: string[] = [];
    await truncate(at('small'), 2 ** 30);
    for (let link = 1; link <= 15; link += 1) {
      // Each erases half of what the one before wrote. Under that is the noise of the base, which must not show.
      const writes = [
        '-c',
        `write -P ${link} ${1024 + 128 * link}k 128k`,
        '-c',
        `write -z ${960 + 128 * link}k 64k`,
      ];
      const writable = onHost('ranges', range.rangeId, system.id, `machine-${link}/disk.qcow2`);
      const under = {
        driver: 'qcow2',
        file: { driver: 'file', filename: writable },
        backing: { driver: 'null-co', size: 2 ** 30 },
      };
      await asRoot('qemu-io', ...writes, `json:${JSON.stringify(under)}`);
      await run(['qemu-io', '-f', 'raw', ...writes, at('small')]);
      saved.push(await system.save());
      await system.rebuild({ savedDiskId: saved.at(-1)! }, { boot: false });
    }

    const { layers } = await manifestAt('disks', `${saved.at(-1)}.json`);
    expect(layers.length).toBeLessThanOrEqual(13);
    const compared = await asRoot('qemu-img', 'compare', '-F', 'raw', chainOf(layers), at('small'));
    expect(compared).toContain('identical');

    await system.remove();
    await daemon.provider.removeDisks(saved, work);
    expect(await asRoot('ls', onHost('layers'))).toBe(before);
  });

  test("the probe's disk boots where guests do, so KVM is not turned down for the probe's own fault", async () => {
    const script = `
      const { boots } = await import('${packagePath('dist/host/vms/accelerator.js')}');
      const { createLayout } = await import('${packagePath('dist/host/layout.js')}');
      const place = createLayout('${labelOf(daemon.data)}', '').range('emulated-probe');
      console.log(await boots(place, false, 120000));`;
    expect(await asRoot(process.execPath, '--input-type=module', '-e', script)).toBe('true\n');
  });
});

const DRIVERS = 'basename $(readlink /sys/class/net/eth0/device/driver); findmnt -no SOURCE /';

/** Makes the guest like one that has never heard of seeds, with an old kind of host key and a password of its own. */
const FORGET_THE_SEED = String.raw`
  printf '#!/bin/sh\nip link set eth0 up\nbusybox udhcpc -t 100 -i eth0 -s /etc/lease\n' >/usr/local/sbin/take-seed
  printf '#!/bin/sh\n[ $1 != bound ] || ip address add $ip/$mask dev eth0\n' >/etc/lease && chmod +x /etc/lease
  rm /etc/ssh/sshd_config.d/tiltyard.conf
  ssh-keygen -q -N '' -t rsa -b 1024 -f /etc/ssh/ssh_host_rsa_key
  echo root:its-own | chpasswd -c SHA512
  cat /etc/ssh/ssh_host_rsa_key.pub`;

describe('booted', () => {
  test('the built-in image boots as a VMDK on emulated hardware, and is usable when it takes no seed', async () => {
    await qemuImg(`convert -O vmdk ${builtIn} lab.vmdk`);
    const { diskId, log, leastGb } = await imported({
      vmDisk: at('lab.vmdk'),
      hardware: { DiskBus: 'ide', NetworkCard: 'vmxnet3' },
    });
    expect(leastGb).toBe(8);
    expect(log).toEqual(expect.arrayContaining(['Copying to the host: 100%', 'Converting: 100%']));
    const system = await range.add(from(diskId));
    expect(await system.run(DRIVERS)).toBe('vmxnet3\n/dev/sda2');

    const ownKey = await system.run(FORGET_THE_SEED);
    await system.rebuild({ savedDiskId: await system.save() });
    const target = { rangeId: range.rangeId, address: system.address };
    const hostPublicKey = (await readHostKey(daemon.provider, target))!;
    expect(ownKey.split(' ', 2).join(' ')).toBe(hostPublicKey);
    (await connectSsh(daemon.provider, { ...target, hostPublicKey, password: 'its-own' })).end();
    await expect(system.connect()).rejects.toThrow();
    await system.remove();
  });

  test("with Debian's full kernel installed, it boots on e1000 with SATA and with IDE", async () => {
    const [{ version, archive }, builder] = await Promise.all([genericKernel(folder), range.add(BUILT_IN)]);
    const install = `base64 -d | tar -xhC / && depmod ${version} && /etc/kernel/postinst.d/zz-boot-partition ${version}`;
    expect(await builder.run(`${install} && echo installed`, archive.toString('base64'))).toMatch(
      /installed$/,
    );
    const { layers } = await manifestAt('disks', `${await builder.save()}.json`);
    await builder.remove();
    await asRoot('qemu-img', 'convert', '-O', 'qcow2', chainOf(layers), at('generic.qcow2'));

    const controller = 'basename $(readlink $(realpath /sys/block/sda | sed s,/ata[0-9].*,,)/driver)';
    for (const [hardware, driver] of [
      [{}, 'ahci'],
      [{ DiskBus: 'ide' }, 'ata_piix'],
    ] as const) {
      const system = await range.add(
        from((await imported({ vmDisk: at('generic.qcow2'), hardware })).diskId),
      );
      const facts = await system.run(`uname -r; ${DRIVERS}; ${controller}`);
      expect(facts.split('\n')).toEqual([version, 'e1000', '/dev/sda2', driver]);
      await system.remove();
    }
  });

  test('it boots as an OVA under UEFI with a TPM, whose contents are saved with the disk', async () => {
    await qemuImg(`convert -O vmdk -o subformat=streamOptimized ${builtIn} disk1.vmdk`);
    const wishes = `<Item><rasd:ResourceSubType>vmware.vtpm</rasd:ResourceSubType></Item>
      <Item><rasd:ResourceSubType>virtio-net</rasd:ResourceSubType></Item>
      <vmw:Config ovf:required="false" vmw:key="firmware" vmw:value="efi"/>`;
    const vmDisk = await packOva(at('lab.ova'), descriptorOf(['disk1.vmdk'], wishes), 'disk1.vmdk');
    const { diskId, hardware } = await imported({ vmDisk, hardware: { DiskBus: 'virtio' } });
    expect(hardware).toEqual({ Firmware: 'uefi', Tpm: true, DiskBus: 'virtio', NetworkCard: 'virtio' });

    const system = await range.add(from(diskId));
    const firmware = 'cat /sys/firmware/efi/fw_platform_size /sys/class/tpm/tpm0/tpm_version_major';
    expect(await system.run(firmware)).toBe('64\n2');
    // TPM2_ReadClock. Its answer counts how often this TPM has been started, which a fresh one would not know.
    const starts = String.raw`exec 3<>/dev/tpm0; printf '\x80\x01\0\0\0\x0a\0\0\x01\x81' >&3; od -An -j29 -N1 -tu1 <&3`;
    const before = Number(await system.run(starts));
    await system.rebuild({ savedDiskId: await system.save(), ownsSavedDisk: true });
    expect(Number(await system.run(starts))).toBe(before + 1);
    await system.remove();
  });

  test('a system is installed from an ISO on its screen, and its image leaves the ISO out', async () => {
    const { provider } = daemon;
    const { diskId } = await imported({ iso: await makeInstallerIso(folder) });
    const system = await range.add(from(diskId));
    const colour = async () =>
      (await lookAt(await provider.screens!.openScreen(range.rangeId, system.id))).colour;
    await expect.poll(colour, { timeout: SLOW_MS / 2, interval: 500 }).toBe('red');

    const [snapshot, image] = [await system.save(), newId('disk')];
    await provider.saveDisks(range.rangeId, [{ systemId: system.id, diskId: image, withoutIso: true }], work);
    await system.rebuild({ savedDiskId: image }, { boot: false });
    const isos = () => asRoot('find', onHost('layers'), '-name', '*.iso');
    await provider.removeDisks([diskId], work);
    expect(await isos()).not.toBe('');
    await provider.removeDisks([snapshot], work);
    expect(await isos()).toBe('');

    await provider.startSystem(range.rangeId, system.id, work);
    await expect.poll(colour, { timeout: SLOW_MS / 2, interval: 500 }).toBe('green');

    const log: string[] = [];
    await provider.stopSystem(
      range.rangeId,
      system.id,
      { graceful: true },
      { ...work, log: (line) => log.push(line) },
    );
    expect(log.join()).toMatch(/had not shut down after \d+ s, and was ended/);
    await expect(colour()).rejects.toThrow('The virtual machine is off');
  });
});
