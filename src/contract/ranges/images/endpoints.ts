import { z } from 'zod';
import { withAbility } from '../../access.ts';
import { post } from '../../endpoint.ts';
import { hostName } from '../../hosts/hosting.ts';

export const validateImageReference = post('lab/validateami', {
  audit: false,
  summary:
    'Check that a system can be launched from an AMI. On this machine, that a registry has an OCI image',
  access: withAbility('canLaunchRanges'),
  input: z.object({ AMI: z.string().trim().max(1000), Host: hostName.optional() }),
  output: z.object({
    IsValid: z.boolean(),
    ValidationMessage: z.string(),
    OS: z.string().optional(),
    DiskSize: z.number().optional().describe('The least disk that the AMI needs, in GB'),
  }),
});
