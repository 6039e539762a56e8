// The distribution's container profile, with the kernel's most often exploited doors shut.
import { readFileSync } from 'node:fs';

export const DISTRIBUTION_PROFILE = '/usr/share/containers/seccomp.json';

interface Condition {
  index: number;
  value: number;
  valueTwo?: number;
  op: string;
}

interface Rule {
  names: string[];
  action: string;
  errnoRet?: number;
  args?: Condition[] | null;
  includes?: { arches?: string[]; caps?: string[] };
}

const ALLOW = 'SCMP_ACT_ALLOW';
const ERRNO = 'SCMP_ACT_ERRNO';
const [EPERM, ENOSYS, EPROTONOSUPPORT] = [1, 38, 93];

const equal = (index: number, value: number): Condition => ({ index, value, op: 'SCMP_CMP_EQ' });
const below = (index: number, value: number): Condition => ({ index, value, op: 'SCMP_CMP_LT' });
const masked = (index: number, mask: number, value: number): Condition => ({
  index,
  value: mask,
  valueTwo: value,
  op: 'SCMP_CMP_MASKED_EQ',
});
const allow = (name: string, ...args: Condition[]): Rule => ({ names: [name], action: ALLOW, args });
const refuse = (name: string, errnoRet: number, ...args: Condition[]): Rule => ({
  names: [name],
  action: ERRNO,
  errnoRet,
  args,
});

/** The profile gives these to holders of a capability. A system needs them, and they act only on its own namespaces. */
const GRANTED = ['chroot', 'kcmp', 'setdomainname', 'sethostname', 'setns', 'vhangup'];

/** These reach state that the whole host shares. */
const WITHHELD = ['add_key', 'keyctl', 'request_key', 'syslog'];

const CLONE_NEWUSER = 0x1000_0000;
const FAMILY = { unix: 1, inet: 2, inet6: 10, netlink: 16, packet: 17 };
const NETLINK = { route: 0, sockDiag: 4, audit: 9, netfilter: 12, uevent: 15, generic: 16 };
const LEVEL = { socket: 1, tcp: 6, udp: 17, ipv6: 41, icmpv6: 58, raw: 255, packet: 263, netlink: 270 };

/** iptables and its kin are driven through the IP options from 64 up, and IPv6 through 64 and 65. */
const FIRST_NETFILTER_OPTION = 64;
const PLAIN_IPV6_OPTIONS = [66, 67, 70, 72, 73, 74, 75, 76, 77, 78];

/**
 * These list what is allowed and not what is refused. The kernel ignores the upper half of an int,
 * so a refusal of one value is passed by setting a high bit.
 */
function narrowed(): Rule[] {
  const { ipv6, ...plainLevels } = LEVEL;
  return [
    ...['clone', 'unshare'].flatMap((name) => [
      allow(name, masked(0, CLONE_NEWUSER, 0)),
      refuse(name, EPERM, masked(0, CLONE_NEWUSER, CLONE_NEWUSER)),
    ]),
    ...[FAMILY.unix, FAMILY.inet, FAMILY.inet6, FAMILY.packet].map((family) =>
      allow('socket', equal(0, family)),
    ),
    ...[NETLINK.route, NETLINK.sockDiag, NETLINK.uevent, NETLINK.generic].map((protocol) =>
      allow('socket', equal(0, FAMILY.netlink), equal(2, protocol)),
    ),
    // sshd and PAM take this error to mean a kernel without auditing, and carry on.
    ...[NETLINK.audit, NETLINK.netfilter].map((protocol) =>
      refuse('socket', EPROTONOSUPPORT, equal(0, FAMILY.netlink), equal(2, protocol)),
    ),
    allow('socketpair', equal(0, FAMILY.unix)),
    allow('setsockopt', equal(1, 0), below(2, FIRST_NETFILTER_OPTION)),
    allow('setsockopt', equal(1, ipv6), below(2, FIRST_NETFILTER_OPTION)),
    ...PLAIN_IPV6_OPTIONS.map((option) => allow('setsockopt', equal(1, ipv6), equal(2, option))),
    ...Object.values(plainLevels).map((level) => allow('setsockopt', equal(1, level))),
  ];
}

/** A filter cannot read the flags of these two, which lie behind a pointer. libc falls back to the plain calls. */
const UNFILTERABLE = ['clone3', 'socketcall'];

const ARCHITECTURES: Record<string, { name: string; own: string; compatible: string }> = {
  x64: { name: 'amd64', own: 'SCMP_ARCH_X86_64', compatible: 'SCMP_ARCH_X86' },
  arm64: { name: 'arm64', own: 'SCMP_ARCH_AARCH64', compatible: 'SCMP_ARCH_ARM' },
};

export const supportsArchitecture = () => process.arch in ARCHITECTURES;

/** `kernelAccess` allows nested user namespaces, netfilter and 32-bit programs. */
export function seccompProfile(kernelAccess: boolean) {
  const architecture = ARCHITECTURES[process.arch];
  if (!architecture) throw new Error(`Systems cannot run on ${process.arch}`);
  const { syscalls } = JSON.parse(readFileSync(DISTRIBUTION_PROFILE, 'utf8')) as { syscalls: Rule[] };

  const ours = kernelAccess ? [allow('socket')] : narrowed();
  const replaced = new Set([
    ...WITHHELD,
    ...GRANTED,
    ...ours.flatMap(({ names }) => names),
    ...(kernelAccess ? [] : UNFILTERABLE),
  ]);
  const distributionRules = syscalls
    .filter(({ action, includes }) => action === ALLOW && !includes?.caps)
    .filter(({ includes }) => includes?.arches?.includes(architecture.name) ?? true)
    .map(({ names, action, args }) => ({
      names: names.filter((name) => !replaced.has(name)),
      action,
      args: args ?? [],
    }))
    .filter(({ names }) => names.length > 0);

  return {
    defaultAction: ERRNO,
    defaultErrnoRet: ENOSYS,
    architectures: kernelAccess ? [architecture.own, architecture.compatible] : [architecture.own],
    syscalls: [...distributionRules, { names: GRANTED, action: ALLOW }, ...ours],
  };
}
