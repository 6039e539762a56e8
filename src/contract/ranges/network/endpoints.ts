import { z } from 'zod';
import { onRange } from '../../access.ts';
import { post } from '../../endpoint.ts';
import { description, id, name } from '../../fields.ts';
import { started } from '../operations/entities.ts';
import { dhcpOptions, vpnOptions } from './dns.ts';
import { firewallRule } from './rules.ts';

export const MAX_RULES = 100;
export const TOO_MANY_RULES = `A list can have at most ${MAX_RULES} rules`;
export const NO_SUBNET_NAME = 'Subnet must have a name';

const rules = z.array(firewallRule).max(MAX_RULES, TOO_MANY_RULES);

export const saveSubnet = post('lab/subnets', {
  summary: 'Create a subnet, or with SubnetId change or delete one. Rules take effect at once',
  access: onRange('canEdit'),
  input: z.object({
    VpcId: id,
    SubnetId: z.string().max(64).nullish(),
    Subnet: z
      .object({
        Name: name(NO_SUBNET_NAME),
        Description: description,
        CidrBlock: z.string().trim().max(64),
        Inbound: rules,
        Outbound: rules,
        Version: z.int().describe('As it was read. If someone has saved since, the call is refused'),
      })
      .partial()
      .default({})
      .describe('Absent fields are kept. A new subnet needs Name and CidrBlock, and gets the default rules'),
    Delete: z.boolean().default(false),
  }),
  output: started.extend({ SubnetId: z.string(), Version: z.number() }),
});

export const saveDhcp = post('lab/dhcp', {
  summary: 'Set the domain and DNS servers that systems and VPN clients are given. Absent fields are kept',
  access: onRange('canEdit'),
  input: z.object({
    VpcId: id,
    DhcpOptions: dhcpOptions.default({}),
    VpnParams: z.object({ Admin: vpnOptions, User: vpnOptions }).partial().default({}),
  }),
  output: started,
});
