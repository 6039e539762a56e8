// A blueprint as a bundle writes it: with no id, and with its secrets open. The limits are those of the API.
import { z } from 'zod';
import { checked, description, name } from '../../../contract/fields.ts';
import { type FileProblem, hostname, withProblems } from '../../../contract/library/range-files/fields.ts';
import { layOut } from '../../../contract/library/range-files/layout.ts';
import { appUrl, MAX_APPS } from '../../../contract/ranges/apps/entities.ts';
import { MAX_SUBNETS } from '../../../contract/ranges/lifecycle/endpoints.ts';
import { AUTO_OFF_HOURS } from '../../../contract/ranges/lifecycle/settings.ts';
import {
  contains,
  firstFreeAddress,
  isCidr,
  normalCidr,
} from '../../../contract/ranges/network/addresses.ts';
import { dhcpOptions, vpnOptions } from '../../../contract/ranges/network/dns.ts';
import { firewallRule } from '../../../contract/ranges/network/rules.ts';
import { rangeCidrProblem } from '../../../contract/ranges/network/validation.ts';
import { PLAYBOOK_LIMITS, playbookVariables } from '../../../contract/ranges/playbooks/entities.ts';
import { MAX_PARAMETERS, scriptParameter } from '../../../contract/ranges/scripts/entities.ts';
import { credentialInput, MAX_CACHED } from '../../../contract/ranges/systems/credentials.ts';
import { scriptType } from '../../../contract/ranges/systems/entities.ts';
import { MAX_DISK_GB } from '../../../contract/ranges/systems/specs.ts';
import { systemKind } from '../../../contract/ranges/systems/virtual-machines.ts';
import type { Blueprint, BlueprintSystem } from '../../platform/database/tables/blueprint.ts';

const MAX_SYSTEMS = 500;
const MAX_RULES = 500;

/** A field that blueprints gain does not compile until bundles carry it. */
type Covering<Fields> = Record<keyof Fields, z.ZodType> & Record<string, z.ZodType>;

/** The SHA-256 of a file of the bundle, which is also its name under `files/`. */
export const digest = z.string().regex(/^[\da-f]{64}$/);

const cidr = z
  .string()
  .refine(isCidr, { message: 'Enter a valid CIDR range', abort: true })
  .transform(normalCidr);
const rules = z.array(firewallRule).max(MAX_RULES);
const credential = credentialInput.omit({ Id: true }).required({ Port: true });

const system = z.strictObject({
  name: name('A system must have a name'),
  hostname,
  attacker: z.boolean(),
  kind: systemKind.optional(),
  imageId: z.string().regex(/^[a-z][\da-z-]{0,63}$/),
  os: z.string().max(1000),
  /** Its place among the bundle's disks. */
  disk: z.int().min(0).optional(),
  kernelAccess: z.boolean().optional(),
  type: z.string().max(64),
  /** Of its type, for a host that has others. */
  size: z.strictObject({ RAM: z.number().positive(), vCPU: z.number().positive() }).optional(),
  diskGb: z.int().min(1).max(MAX_DISK_GB),
  addresses: z.array(z.ipv4()).min(1).max(2),
  credentials: z
    .strictObject({ console: credential.optional(), cached: z.array(credential).max(MAX_CACHED) })
    .optional(),
  script: z
    .strictObject({
      type: scriptType,
      source: z.string(),
      setup: z.string().optional(),
      built: z.boolean().optional(),
      after: z.array(hostname).max(MAX_SYSTEMS),
      repeatable: z.boolean().optional(),
    })
    .optional(),
  playbooks: z
    .array(
      z.strictObject({
        name: z.string().min(1).max(1024),
        file: digest,
        entry: z.string().min(1).max(1024),
        variables: playbookVariables.optional(),
      }),
    )
    .max(PLAYBOOK_LIMITS.jobsAtOnce),
} satisfies Covering<Omit<BlueprintSystem, 'savedDiskId'>>);
export type PortableSystem = z.output<typeof system>;

const parameter = scriptParameter.shape;
const byParameter = (value: z.ZodType<string>) =>
  z
    .record(parameter.Name, value)
    .refine((all) => Object.keys(all).length <= MAX_PARAMETERS, `At most ${MAX_PARAMETERS} parameters`)
    .optional();

const vpnDns = z
  .strictObject({
    domains: vpnOptions.shape.Domains.unwrap(),
    dnsServers: vpnOptions.shape.DnsServers.unwrap(),
  })
  .optional();

const fields = z.strictObject({
  cidr: checked(rangeCidrProblem).pipe(cidr),
  attackerInterface: z.ipv4(),
  domain: dhcpOptions.shape.Domain,
  dnsServers: dhcpOptions.shape.DnsServers,
  vpnDns: z.strictObject({ admin: vpnDns, attacker: vpnDns }).optional(),
  autoOffHours: z
    .int()
    .refine((hours) => AUTO_OFF_HOURS.some((each) => each === hours), 'That is not a choice for auto-off')
    .optional(),
  internet: z.boolean().optional(),
  locked: z.boolean().optional(),
  variables: byParameter(parameter.Value),
  fillings: z
    .partialRecord(z.enum(['domain', 'apps', 'student', 'admin']), z.array(z.tuple([z.string(), z.string()])))
    .optional(),
  variableNotes: byParameter(parameter.Description),
  subnets: z
    .array(
      z.strictObject({
        name: name('A subnet must have a name'),
        description: description.default(''),
        cidr,
        admin: z.boolean(),
        inbound: rules,
        outbound: rules,
      }),
    )
    .max(MAX_SUBNETS + 1),
  systems: z.array(system).max(MAX_SYSTEMS),
  apps: z
    .array(
      z.strictObject({
        name: name('An app must have a name'),
        description,
        url: appUrl,
        attacker: z.boolean(),
      }),
    )
    .max(MAX_APPS)
    .optional(),
} satisfies Covering<Omit<Blueprint, 'sealedVariables' | 'sealedFillings'>>);

function* problemsOf(range: z.output<typeof fields>): Iterable<FileProblem> {
  const { subnets, systems } = range;
  const taken = new Set([range.attackerInterface, ...systems.flatMap(({ addresses }) => addresses)]);
  const admin = subnets.find((subnet) => subnet.admin);
  if (!admin || !firstFreeAddress(admin.cidr, taken))
    yield [['subnets'], 'There must be an admin subnet, with an address free for the admin box'];
  for (const [index, { addresses }] of systems.entries())
    if (subnets.some((subnet) => addresses.filter((address) => contains(subnet.cidr, address)).length > 1))
      yield [['systems', index, 'addresses'], 'A system can have only one interface in a subnet'];

  yield* layOut({
    ...range,
    subnets: subnets.map(({ inbound: _inbound, outbound: _outbound, ...subnet }) => subnet),
    systems: systems.map(({ hostname: own, addresses: [address, secondAddress], script }) => ({
      hostname: own,
      address,
      secondAddress,
      after: script?.after ?? [],
    })),
    // An app outlives the system that served it.
    apps: [],
  }).problems;
}

export const portableBlueprint = withProblems(fields, problemsOf);
