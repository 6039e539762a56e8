// `range.yaml`: a range as text. A scenario file holds the same under `range`.
import { z } from 'zod';
import { checked, description, name } from '../../fields.ts';
import { appUrl, MAX_APPS, TOO_MANY_APPS } from '../../ranges/apps/entities.ts';
import { MAX_SUBNETS, TOO_MANY_SUBNETS } from '../../ranges/lifecycle/endpoints.ts';
import { autoOffHours } from '../../ranges/lifecycle/settings.ts';
import { MAX_DNS_SERVERS } from '../../ranges/network/dns.ts';
import { DEFAULT_RANGE_CIDR } from '../../ranges/network/layout.ts';
import { parsePorts } from '../../ranges/network/ports.ts';
import { PORTS_MESSAGE } from '../../ranges/network/rules.ts';
import { isDomain, rangeCidrProblem } from '../../ranges/network/validation.ts';
import { playbookVariables } from '../../ranges/playbooks/entities.ts';
import { MAX_PARAMETERS, scriptParameter } from '../../ranges/scripts/entities.ts';
import { credentialInput, MAX_CACHED, TOO_MANY_CACHED } from '../../ranges/systems/credentials.ts';
import { scriptType } from '../../ranges/systems/entities.ts';
import { MAX_DISK_GB } from '../../ranges/systems/specs.ts';
import { hostname, markdown, path, scalarText, withProblems } from './fields.ts';
import { layOut } from './layout.ts';

const MAX_SYSTEMS = 500;
const MAX_RULES = 500;

const address = z.ipv4('Enter a valid IP address');
const domain = z.string().refine(isDomain, 'Enter a domain, such as example.test');
const dnsServers = z.array(address).max(MAX_DNS_SERVERS).default([]);

const peer = z
  .string()
  .describe(
    "A CIDR range, an address, a system's hostname, `range`, `anywhere`, `admin-vpn` or `attacker-vpn`",
  );

const traffic = {
  protocol: z.enum(['all', 'tcp', 'udp', 'icmp']).optional().describe('Absent: `tcp` with ports, else `all`'),
  ports: scalarText
    .refine((text) => parsePorts(text) !== undefined, PORTS_MESSAGE)
    .optional()
    .describe('`22`, `8000-8080` or `*`'),
  description: z.string().max(255).default(''),
};

const subnet = z.strictObject({
  name: name('A subnet must have a name'),
  description: description.default(''),
  cidr: z.string().trim(),
  admin: z.boolean().default(false).describe('Holds the admin box. Such a subnet is added if absent'),
  reachableFrom: z
    .array(hostname)
    .optional()
    .describe('The only systems outside it that may connect to it. A short form of `inbound`'),
  inbound: z
    .array(z.strictObject({ from: peer, ...traffic }))
    .max(MAX_RULES)
    .optional()
    .describe('All that may come in. Absent: the whole range and its VPN clients'),
  outbound: z
    .array(z.strictObject({ to: peer, ...traffic }))
    .max(MAX_RULES)
    .optional()
    .describe(
      'All that may go out. Absent: to the range and its VPN clients, and DNS and the web to anywhere',
    ),
});

const variables = z
  .record(z.string(), scalarText.nullable())
  .superRefine((given, context) => {
    const valued = Object.fromEntries(Object.entries(given).map(([key, value]) => [key, value ?? '']));
    for (const { path: at, message } of playbookVariables.safeParse(valued).error?.issues ?? [])
      context.addIssue({ code: 'custom', path: at, message });
  })
  .default({})
  .describe('`null` keeps the value that the system has');

const playbook = z
  .strictObject({
    catalog: z.string().optional().describe("A playbook's id or name in the catalog"),
    path: path.optional().describe('A playbook, or a folder with a playbook and its roles'),
    files: z.record(path, z.string()).optional().describe('Such a folder written out, as text by path'),
    entry: path.optional().describe('Which playbook of the folder to run'),
    variables,
  })
  .refine(
    (given) => [given.catalog, given.path, given.files].filter(Boolean).length === 1,
    'Give a playbook one of `catalog`, `path` and `files`',
  );

const login = credentialInput.shape;
const credential = z.strictObject({
  protocol: z.enum(['ssh', 'rdp', 'vnc']).default('ssh'),
  username: login.Username,
  domain: login.Domain,
  password: scalarText.pipe(z.string().max(1024)).optional().describe('Absent keeps the one that is stored'),
  port: login.Port,
  sftpPort: login.SftpPort,
  disableFileTransfer: login.DisableFT,
  disableCopy: login.DisableCopy,
  disablePaste: login.DisablePaste,
});

const system = z
  .strictObject({
    hostname,
    name: name('A system must have a name').optional().describe('Absent: its hostname'),
    image: z
      .string('Name an image, such as `debian`')
      .min(1)
      .max(1000)
      .describe("A built-in image's id, a custom image's name or id, an OCI reference or an AMI"),
    type: z.string().max(64).default('small'),
    disk: z.int().min(1).max(MAX_DISK_GB).optional().describe('GB'),
    subnet: z.string().optional().describe("A subnet's name. Absent: the one with `address`, else the first"),
    address: address.optional().describe('Absent: a free one'),
    secondAddress: address.optional().describe('Gives it a second interface'),
    attacker: z.boolean().default(false).describe('Participants and Limited users can open its console'),
    kernelAccess: z.boolean().optional().describe('Allows nested containers and firewall rules inside it'),
    console: credential.optional().describe("How its console signs in. Absent: the image's own way"),
    cachedCredentials: z.array(credential).max(MAX_CACHED, TOO_MANY_CACHED).optional(),
    files: path.optional().describe('A folder of text files, laid over `/` when the disk is built'),
    setup: z
      .union([z.strictObject({ script: path }), z.strictObject({ run: z.string() })])
      .optional()
      .describe("Builds the disk, as root and after `files`. A template's copies do not run it again"),
    script: path.optional().describe('Runs as root at every launch, also of a template'),
    run: z.string().optional().describe('The script itself, in place of `script`'),
    scriptType: scriptType.default('ssh'),
    repeatable: z.boolean().default(false).describe('The script may run again after an interruption'),
    after: z.array(hostname).default([]).describe('The systems whose scripts must finish first'),
    playbooks: z.array(playbook).max(20).default([]).describe('Run once, in this order, after the script'),
  })
  .refine((given) => !given.script || given.run === undefined, 'Give a system either `script` or `run`')
  .refine(({ files, scriptType: type }) => !files || type === 'ssh', {
    path: ['files'],
    message: '`files` needs a Linux system, and cannot go with a PowerShell script',
  })
  .refine(({ setup, scriptType: type }) => !setup || type === 'ssh', {
    path: ['setup'],
    message: '`setup` needs a Linux system, and cannot go with a PowerShell script',
  });

const app = z.strictObject({
  name: name('An app must have a name'),
  description: description.default(''),
  url: appUrl,
  attacker: z.boolean().default(false).describe('Participants and Limited users can open it'),
});

const { Name, Value, Description } = scriptParameter.shape;
const parameterValue = scalarText
  .pipe(Value.unwrap())
  .nullable()
  .describe('`null`: it must be given at launch, and a range that has it keeps it');
const parameter = z.union([
  parameterValue.transform((value) => ({ value, description: '' })),
  z.strictObject({ value: parameterValue.default(''), description: Description }),
]);

export const parameters = z
  .record(Name, parameter)
  .refine((given) => Object.keys(given).length <= MAX_PARAMETERS, `Give at most ${MAX_PARAMETERS} parameters`)
  .default({})
  .describe(
    "Every script's environment. `{{name}}` stands for one in `domain`, apps' addresses and readme files",
  );

const vpnDns = z.strictObject({ domains: z.array(domain).max(16).default([]), dnsServers }).optional();

const contents = z.strictObject({
  cidr: checked(rangeCidrProblem).default(DEFAULT_RANGE_CIDR),
  attackerInterface: address.optional().describe('Where attacker VPN traffic enters'),
  domain: domain.optional(),
  dnsServers,
  vpn: z
    .strictObject({ admin: vpnDns, attacker: vpnDns })
    .default({})
    .describe('DNS settings for VPN clients'),
  internet: z.boolean().optional().describe('Absent: on for a new range, and as it is for one that exists'),
  autoOff: autoOffHours.optional(),
  locked: z.boolean().default(false).describe('Makes a Legacy range, whose network and systems are fixed'),
  parameters,
  subnets: z.array(subnet).min(1, 'Range must have at least 1 subnet').max(MAX_SUBNETS, TOO_MANY_SUBNETS),
  systems: z.array(system).max(MAX_SYSTEMS).default([]),
  apps: z.array(app).max(MAX_APPS, TOO_MANY_APPS).default([]),
});

export type RangeContents = z.output<typeof contents>;
export type FileSystem = RangeContents['systems'][number];
export type FileCredential = z.output<typeof credential>;

export const rangeContents = withProblems(contents, (given) => layOut(given).problems);

export const rangeFile = withProblems(
  z.strictObject({
    name: name('Range must have a name'),
    description: description.default(''),
    readme: markdown.optional(),
    adminReadme: markdown.optional(),
    ...contents.shape,
  }),
  (given) => layOut(given).problems,
).meta({ title: 'Tiltyard range' });
