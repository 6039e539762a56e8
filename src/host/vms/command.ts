// What QEMU is told about a machine. Disks and cables reach it as open descriptors, so it needs no path of the host.
import type { Hardware } from '../../contract/ranges/systems/virtual-machines.ts';
import { macOf } from '../network/names.ts';
import type { System } from '../protocol.ts';

export const UEFI = {
  code: '/usr/share/OVMF/OVMF_CODE_4M.fd',
  secureCode: '/usr/share/OVMF/OVMF_CODE_4M.secboot.fd',
  variables: '/usr/share/OVMF/OVMF_VARS_4M.fd',
};

/** The one folder that the jail can write, as it sees it. */
export const SOCKETS = '/sockets';

export const WRITABLE_NODE = 'disk';
export const TRANSLATION_CACHE_MB = 256;

/** The numbers that open files have inside the jail. */
export interface Descriptors {
  /** Lowest first. */
  layers: number[];
  disk: number;
  seed: number;
  iso?: number;
  uefiVariables?: number;
  taps: number[];
}

type Option = [flag: string, value?: string | object];

const flatten = (options: Option[]) =>
  options.flatMap(([flag, value]) =>
    value === undefined ? [flag] : [flag, typeof value === 'string' ? value : JSON.stringify(value)],
  );

/** Enough for systems that ask for x86-64-v2. Wider vector units are slower to emulate than to do without. */
export const EMULATED_CPU = 'qemu64,+ssse3,+sse4.1,+sse4.2,+popcnt,+aes,+rdrand';

const bare = (kvm: boolean): Option[] => [
  ['-nodefaults'],
  ['-no-user-config'],
  ['-display', 'none'],
  ['-sandbox', 'on,obsolete=deny,elevateprivileges=deny,spawn=deny,resourcecontrol=deny'],
  ['-accel', kvm ? 'kvm' : `tcg,tb-size=${TRANSLATION_CACHE_MB}`],
  ['-cpu', kvm ? 'host' : EMULATED_CPU],
];

const opened = (fd: number): Option => ['-add-fd', `fd=${fd},set=${fd}`];
const fileAt = (fd: number) => ({ driver: 'file', filename: `/dev/fdset/${fd}` });

const plainDrive = (name: string, fd: number, readOnly: boolean): Option[] => [
  opened(fd),
  ['-blockdev', { 'node-name': name, 'read-only': readOnly, ...fileAt(fd) }],
];

/** Only the older chipset has IDE, and only the newer has SATA. */
const hasExpress = ({ DiskBus }: Hardware) => DiskBus !== 'ide';

function board(hardware: Hardware, { uefiVariables }: Descriptors): Option[] {
  const chipset = hasExpress(hardware) ? 'q35' : 'pc';
  // Given SMM, an emulated BIOS hangs when a boot loader writes to a SATA disk.
  if (uefiVariables === undefined) return [['-machine', `${chipset},smm=off`]];
  // Windows 11 wants a TPM, and firmware that is capable of Secure Boot. No keys are enrolled, so anything boots.
  const secure = hardware.Tpm && hasExpress(hardware);
  const filename = secure ? UEFI.secureCode : UEFI.code;
  return [
    ['-machine', `${chipset},pflash0=code,pflash1=variables${secure ? ',smm=on' : ''}`],
    ['-global', `driver=cfi.pflash01,property=secure,value=${secure ? 'on' : 'off'}`],
    ['-blockdev', { 'node-name': 'code', 'read-only': true, driver: 'file', filename }],
    ...plainDrive('variables', uefiVariables, false),
  ];
}

/** Each layer is told what lies under it, so whatever its own header names is never followed. */
const chain = ({ layers, disk }: Descriptors): Option[] =>
  [...layers, disk].flatMap((fd, depth): Option[] => [
    opened(fd),
    [
      '-blockdev',
      {
        driver: 'qcow2',
        file: fileAt(fd),
        backing: depth === 0 ? null : `layer${depth - 1}`,
        ...(fd === disk
          ? { 'node-name': WRITABLE_NODE, discard: 'unmap' }
          : { 'node-name': `layer${depth}`, 'read-only': true }),
      },
    ],
  ]);

/** A blank disk does not boot, so the ISO gets its turn until something has been installed. */
function drives({ DiskBus }: Hardware, files: Descriptors): Option[] {
  const virtio = DiskBus === 'virtio';
  const iso = (fd: number): Option[] => [
    ...plainDrive('iso', fd, true),
    ['-device', `ide-cd,drive=iso,bootindex=2,bus=${DiskBus === 'ide' ? 'ide.1,unit=1' : 'ide.2'}`],
  ];
  return [
    ...chain(files),
    ['-device', `${virtio ? 'virtio-blk-pci' : 'ide-hd,bus=ide.0'},drive=${WRITABLE_NODE},bootindex=1`],
    ...plainDrive('seed', files.seed, true),
    ['-device', `${virtio ? 'virtio-blk-pci' : 'ide-cd,bus=ide.1,unit=0'},drive=seed`],
    ...(files.iso === undefined ? [] : iso(files.iso)),
  ];
}

const CARDS = { virtio: 'virtio-net-pci', e1000: 'e1000', vmxnet3: 'vmxnet3' };

export const cardIdOf = (position: number) => `card${position}`;

/** The first card is on the main bus, where a guest finds it first. The second needs a slot that can be plugged live. */
export const cardOf = (hardware: Hardware, position: number, address: string) => ({
  driver: CARDS[hardware.NetworkCard],
  id: cardIdOf(position),
  netdev: `net${position}`,
  mac: macOf(address),
  romfile: '',
  ...(position > 0 && hasExpress(hardware) && { bus: 'spare' }),
});

const network = (hardware: Hardware, { interfaces }: System, { taps }: Descriptors): Option[] => [
  ...taps.map((fd, position): Option => ['-netdev', `tap,id=net${position},fd=${fd}`]),
  ...(hasExpress(hardware) ? [['-device', 'pcie-root-port,id=spare,chassis=1'] satisfies Option] : []),
  ...interfaces.map(({ address }, position): Option => ['-device', cardOf(hardware, position, address)]),
];

const TPM: Option[] = [
  ['-chardev', `socket,id=tpm,path=${SOCKETS}/tpm`],
  ['-tpmdev', 'emulator,id=tpm,chardev=tpm'],
  ['-device', 'tpm-tis,tpmdev=tpm'],
];

/** The machine starts paused. Its clock starts at the host's, and a revert is a new start. */
export const machineOptions = (spec: System, hardware: Hardware, files: Descriptors, kvm: boolean) =>
  flatten([
    ...bare(kvm),
    ...board(hardware, files),
    ['-S'],
    ['-smp', `cores=${spec.vcpu}`],
    ['-m', `${Math.ceil(spec.ramGb * 1024)}M`],
    ['-rtc', 'base=utc,clock=host'],
    ['-qmp', `unix:${SOCKETS}/monitor,server=on,wait=off`],
    ['-vnc', `unix:${SOCKETS}/screen,share=force-shared`],
    ['-device', 'VGA'],
    // Cloud images have their console on a serial port. Without one, Debian's and Ubuntu's panic as they grow their disk.
    ['-serial', 'null'],
    // A tablet gives the pointer's place rather than its moves, so it stays under the viewer's own.
    ['-usb'],
    ['-device', 'usb-tablet'],
    ...drives(hardware, files),
    ...network(hardware, spec, files),
    ['-chardev', `socket,id=agent,path=${SOCKETS}/agent,server=on,wait=off`],
    ['-device', 'virtio-serial-pci,max_ports=2'],
    ['-device', 'virtserialport,chardev=agent,name=org.qemu.guest_agent.0'],
    ...(hardware.Tpm ? TPM : []),
  ]);

export const probeOptions = (disk: number, kvm: boolean) =>
  flatten([
    ...bare(kvm),
    ['-m', '32M'],
    ...plainDrive('probe', disk, true),
    ['-device', 'virtio-blk-pci,drive=probe'],
  ]);
