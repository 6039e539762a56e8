// A Ludus range config, as far as we can use it.
import { z } from 'zod';
import { readYaml } from '../../../platform/files/yaml.ts';
import type { Findings } from '../findings.ts';

export type Span = [from: number, to: number];

function spanUpTo(most: number, message: string) {
  return z.union([z.string(), z.number()]).transform((given, context): Span => {
    if (String(given).toLowerCase() === 'all') return [0, most];
    const [, from, to = from] = /^ ?(\d{1,5})(?: ?[:-] ?(\d{1,5}))? ?$/.exec(String(given)) ?? [];
    if (Number(from) <= Number(to) && Number(to) <= most) return [Number(from), Number(to)];
    context.addIssue({ code: 'custom', message });
    return z.NEVER;
  });
}

const whole = (least: number, most: number) => {
  const message = `It must be a whole number from ${least} to ${most}`;
  return z.coerce.number(message).int(message).min(least, message).max(most, message);
};

const vlan = whole(2, 255);
const side = z.union([z.enum(['public', 'all', 'wireguard']), vlan]);
const octets = spanUpTo(255, 'It must be a number up to 255, or a range such as 21-25').optional();
const ports = z.preprocess(
  (given) => (typeof given === 'string' ? given.split(',') : [given ?? 'all'].flat()),
  z.array(spanUpTo(65_535, 'It must be a port, a range such as 8000:8080, or all')).max(100),
);
const accepts = z
  .string()
  .toUpperCase()
  .pipe(z.enum(['ACCEPT', 'REJECT', 'DROP'], 'It must be ACCEPT, REJECT or DROP'))
  .transform((action) => action === 'ACCEPT');

const rule = z.looseObject({
  name: z.coerce.string().default(''),
  vlan_src: side,
  vlan_dst: side,
  ip_last_octet_src: octets,
  ip_last_octet_dst: octets,
  protocol: z.string().toLowerCase().default('all'),
  ports: ports.default([[0, 65_535]]),
  action: accepts,
});
export type Rule = z.output<typeof rule>;

const network = z.looseObject({
  inter_vlan_default: accepts.default(true),
  external_default: accepts.default(true),
  wireguard_vlan_default: accepts.default(true),
  rules: z.preprocess((given) => given ?? [], z.array(rule).max(500, 'Give at most 500 rules')).default([]),
});
export type Network = z.output<typeof network>;

const machine = z.looseObject({
  vm_name: z.string().max(200),
  hostname: z.string().max(200).optional(),
  template: z.string().min(1).max(200),
  vlan,
  ip_last_octet: whole(1, 255),
  ram_gb: z.coerce.number().positive().default(1),
  cpus: whole(1, 1024).default(1),
  linux: z.unknown().optional(),
});
export type Machine = z.output<typeof machine>;

const config = z.looseObject({
  ludus: z
    .array(machine, 'A Ludus config lists its machines here')
    .min(1, 'It lists no machine')
    .max(500, 'Give at most 500 machines'),
  network: z.preprocess((given) => given ?? {}, network).prefault({}),
});

export function readLudusConfig(name: string, bytes: Buffer, findings: Findings) {
  const yaml = readYaml(name, bytes);
  const read = yaml.as(config);
  function noteOthers(given: object, { shape }: { shape: object }, subject: string) {
    for (const key of Object.keys(given))
      if (!Object.hasOwn(shape, key))
        findings.note(`The setting "${key.slice(0, 40)}" is not carried over`, subject);
  }
  noteOthers(read, config, '');
  noteOthers(read.network, network, '');
  for (const each of read.network.rules) noteOthers(each, rule, each.name);

  const taken = new Set<string>();
  for (const [index, each] of read.ludus.entries()) {
    noteOthers(each, machine, each.vm_name);
    if (typeof each.linux === 'object' && each.linux)
      findings.note('The settings under "linux" are not carried over', each.vm_name);
    const address = `${each.vlan}.${each.ip_last_octet}`;
    if (taken.has(address))
      throw yaml.refusal([[['ludus', index, 'ip_last_octet'], 'Another machine of this VLAN has it']]);
    taken.add(address);
  }
  return { machines: read.ludus, network: read.network };
}
