import { z } from 'zod';
import { onSystem } from '../../access.ts';
import { post } from '../../endpoint.ts';
import { id, name, nothing } from '../../fields.ts';
import { started } from '../operations/entities.ts';
import { credentialInput, MAX_CACHED, TOO_MANY_CACHED } from './credentials.ts';
import { systemIdentity } from './endpoints.ts';

export const NO_CHANGES = 'No changes to save';
export const ADMIN_BOX_FIXED = 'Only the name of the Admin Box can be changed';
export const DISK_OR_TYPE = 'Only one of disk or type can be changed at once';

export const saveSystemInfo = post('lab/systems/info', {
  summary: "Change a system's name, hostname or access. Absent fields are kept",
  access: onSystem('canEdit'),
  input: systemIdentity.extend({
    Name: name('System must have a name').optional(),
    Hostname: z.string().trim().max(255).optional().describe('Made from the name when empty'),
    Attacker: z.boolean().optional().describe('Whether users with Limited permission reach it'),
    KernelAccess: z
      .boolean()
      .optional()
      .describe('Opens nested user namespaces, netfilter and 32-bit programs. A running system reboots'),
  }),
  output: started,
});

export const saveSystemSpecs = post('lab/systems/specs', {
  summary: "Change a system's type or grow its disk. A running system reboots",
  access: onSystem('canEdit'),
  input: systemIdentity.extend({
    Type: z.string().min(1, 'You need to choose a system type').max(64).optional(),
    DiskSize: z.number('Disk size is invalid').optional().describe('GB'),
  }),
  output: started,
});

export const saveSystemNetwork = post('lab/systems/network', {
  summary: "Add or delete a system's second network interface, without a reboot",
  access: onSystem('canEdit'),
  input: systemIdentity.extend({
    SubnetId: z.string().max(64).optional().describe('Required to add one'),
    IpAddress: z.string().trim().max(64).optional().describe("The subnet's lowest free address when empty"),
    Delete: z.boolean().default(false),
  }),
  output: started,
});

export const saveCredentials = post('lab/systems/creds', {
  summary: "Set a system's console entry, or replace its cached entries",
  access: onSystem('canEdit'),
  input: z.object({
    VpcId: id,
    InstanceId: id,
    Console: credentialInput.nullable().optional().describe("Null goes back to root with the range's key"),
    Cached: z.array(credentialInput).max(MAX_CACHED, TOO_MANY_CACHED).optional(),
    CachedVersion: z
      .string()
      .max(64)
      .optional()
      .describe('The CredCachingVersion that was read. A stale one is refused'),
  }),
  output: nothing,
});
