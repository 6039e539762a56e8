import { z } from 'zod';

/** A container shares its host's kernel. A virtual machine boots its own. */
export const systemKind = z.enum(['container', 'vm']);
export type SystemKind = z.infer<typeof systemKind>;

/** The `ImageId` of every virtual machine whose disk was imported, or installed from an ISO. */
export const IMPORTED_VM_IMAGE = 'vm';

/** What a virtual machine is built from. It is chosen at import, and stays with the disk and all its copies. */
export const hardware = z.object({
  Firmware: z.enum(['bios', 'uefi']),
  Tpm: z.boolean().describe('A TPM 2.0'),
  DiskBus: z.enum(['virtio', 'sata', 'ide']).describe('`virtio` is fastest, and needs a driver in the guest'),
  NetworkCard: z.enum(['virtio', 'e1000', 'vmxnet3']),
});
export type Hardware = z.infer<typeof hardware>;

/** For what an import neither chooses nor reveals. Nearly every system has drivers for these. */
export const COMMON_HARDWARE: Hardware = {
  Firmware: 'bios',
  Tpm: false,
  DiskBus: 'sata',
  NetworkCard: 'e1000',
};

export const EMULATION_NOTICE =
  'KVM does not work on this host, so virtual machines are emulated. They run many times slower.';

export const VM_ONLY = 'Your organisation may run only virtual machines here';

export const MALWARE_STAYS_IN = 'The scenario contains malware, so the Internet stays off';
