import { z } from 'zod';
import { withAbility } from '../../access.ts';
import { get, post } from '../../endpoint.ts';
import { checked, id, name, nothing, pagination, paging, type Problem } from '../../fields.ts';
import { email, product } from '../../people/auth/endpoints.ts';
import { invite, person } from '../../people/users/entities.ts';
import { setLimits } from '../../ranges/lifecycle/settings.ts';
import { isAddress, isCidr, prefixOf } from '../../ranges/network/addresses.ts';
import { systemType } from '../../ranges/systems/entities.ts';

const access = withAbility('canOperate');

const CERT_LIMIT_MESSAGE = 'Enter a whole number from 0 to 1000';

const STORAGE_MESSAGE = 'The storage limit must be from 0 to 1,000,000 GB';

const settings = z.object({
  Name: name('Organisation must have a name'),
  product,
  Hosts: z.array(id).max(100).describe("Those of the installation's hosts that its ranges may run on"),
  LocalHost: z.boolean().describe('Whether `local` is among them'),
  VmOnly: z
    .boolean()
    .describe('On hosts that run containers it may add and start virtual machines, and no containers'),
  ansiblePlaybooks: z.boolean(),
  suggestedLabs: z.boolean(),
  RAM: setLimits.input.shape.RAM,
  vCPU: setLimits.input.shape.vCPU,
  Storage: z
    .number(STORAGE_MESSAGE)
    .min(0, STORAGE_MESSAGE)
    .max(1e6, STORAGE_MESSAGE)
    .nullable()
    .describe('GB of snapshots, templates and images. Null for no limit'),
  CertLimit: z.int(CERT_LIMIT_MESSAGE).min(0, CERT_LIMIT_MESSAGE).max(1000, CERT_LIMIT_MESSAGE),
});

const organisation = settings.extend({
  OrganisationId: z.string(),
  UserCount: z.number(),
  RangeCount: z.number(),
});
export type Organisation = z.infer<typeof organisation>;

export const listOrganisations = get('operator/organisations', {
  summary: "The installation's organisations, by name. A search also finds one by a member's address",
  access,
  input: z.object(paging()),
  output: z.object({ Organisations: z.array(organisation), pagination }),
});

export const getOrganisation = get('operator/organisations/{OrganisationId}', {
  summary: 'An organisation with its managers',
  access,
  input: z.object({ OrganisationId: id }),
  output: organisation.extend({
    Usage: z.object({ RAM: z.number(), vCPU: z.number(), Storage: z.number() }),
    Managers: z.array(person.extend({ isPending: z.boolean() })),
  }),
});

export const createOrganisation = post('operator/organisations/create', {
  summary: 'Create an organisation, and invite its first manager',
  access,
  input: settings
    .pick({ Name: true, product: true, Hosts: true, LocalHost: true })
    .partial({ Hosts: true, LocalHost: true })
    .extend({ email }),
  output: z.object({ OrganisationId: z.string(), invite }),
});

export const updateOrganisation = post('operator/organisations/update', {
  summary:
    "Change an organisation's name, product, features, limits or hosting. What is absent stays as it is",
  access,
  input: settings.partial().extend({ OrganisationId: id }),
  output: nothing,
});

export const inviteManager = post('operator/organisations/invite', {
  summary: 'Invite a manager to an organisation, or invite a pending one again',
  access,
  input: z.object({ OrganisationId: id, email }),
  output: invite,
});

export const getInstallation = get('operator/installation', {
  summary: 'What holds for every organisation: operators, local prices and the egress allow-list',
  access,
  input: nothing,
  output: z.object({
    Operators: z.array(person.extend({ Organisation: z.string() })),
    LocalTypes: z.array(systemType),
    EgressOn: z.boolean().describe('False with `TILTYARD_EGRESS=off`, which overrules the allow-list'),
    EgressAllowed: z.array(z.string()),
  }),
});

export const setOperator = post('operator/operators', {
  summary: 'Make an account an operator, or an ordinary manager again',
  access,
  input: z.object({ email, isOperator: z.boolean() }),
  output: nothing,
});

const PRICE_MESSAGE = 'Enter a price from 0 to 10000';

export const setLocalPrices = post('operator/prices', {
  summary: "Set the hourly prices of this machine's system types. A type that is not listed has no price",
  access,
  input: z.object({
    Prices: z
      .array(
        z.object({
          TypeName: id,
          Price: z.number(PRICE_MESSAGE).min(0, PRICE_MESSAGE).max(10_000, PRICE_MESSAGE),
        }),
      )
      .max(100),
  }),
  output: nothing,
});

export function allowedNetworkProblem(text: string): Problem {
  if (!isAddress(text) && !isCidr(text)) return `“${text}” is not an IPv4 address or CIDR range`;
  // A wider block would open the host and everything around it by accident.
  return isCidr(text) && prefixOf(text) < 8 ? `“${text}” is too wide. Use /8 to /32` : undefined;
}

export const setEgressAllowed = post('operator/egress', {
  summary: 'Replace the private networks that ranges may reach beside the public internet',
  access,
  input: z.object({ Allowed: z.array(checked(allowedNetworkProblem)).max(200, 'List at most 200 networks') }),
  output: nothing,
});
