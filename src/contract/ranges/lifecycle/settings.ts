import { z } from 'zod';
import { onRange, signedIn, withAbility } from '../../access.ts';
import { post } from '../../endpoint.ts';
import { description, id, name, nothing } from '../../fields.ts';
import { started } from '../operations/entities.ts';
import { resources } from './entities.ts';

export const AUTO_OFF_HOURS = [0, 2, 4, 8, 12, 24, 48, 72] as const;

export const autoOffHours = z
  .literal(AUTO_OFF_HOURS, `Auto-off must be one of these hours: ${AUTO_OFF_HOURS.join(', ')}`)
  .describe('Idle hours after which the range stops. 0 for never');

export const saveRangeSettings = post('lab/settings', {
  summary: "Change a range's name, description, auto-off or Internet switch. Absent fields are kept",
  access: onRange('canEdit'),
  input: z.object({
    VpcId: id,
    Name: name('Range must have a name').optional(),
    Description: description.optional(),
    AutoOff: autoOffHours.optional(),
    Internet: z.boolean().optional(),
  }),
  output: started,
});

export const checkIn = post('checkin', {
  summary: 'Say that someone is using a range, which puts off its auto-off',
  access: signedIn,
  audit: false,
  input: z.object({
    IdleTime: z.number().min(0).default(0).describe('Milliseconds since their last input'),
    VpcId: id.optional().describe('When absent, every range that the caller was given a permission on'),
  }),
  output: nothing,
});

const BAD_RAM = 'The RAM limit must be from 0 to 1,000,000 GB';
const BAD_VCPU = 'The vCPU limit must be a whole number from 0 to 1,000,000';

export const setLimits = post('operator/limits', {
  summary: "Limit what an organisation's systems may use while they are on. Nothing that runs is stopped",
  access: withAbility('canOperate'),
  input: z.object({
    OrganisationId: id.optional().describe("The caller's own when absent"),
    RAM: z.number(BAD_RAM).min(0, BAD_RAM).max(1e6, BAD_RAM).nullable().describe('GB. Null for no limit'),
    vCPU: z.int(BAD_VCPU).min(0, BAD_VCPU).max(1e6, BAD_VCPU).nullable().describe('Null for no limit'),
  }),
  output: z.object({ customerResources: resources }),
});
