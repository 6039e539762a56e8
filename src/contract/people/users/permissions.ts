import { z } from 'zod';
import { onRange, rangePermission } from '../../access.ts';
import { get, post } from '../../endpoint.ts';
import { id, nothing, pagination, paging } from '../../fields.ts';
import { role, userIds } from './endpoints.ts';
import { person } from './entities.ts';

const rangeUser = person.extend({ isManager: z.boolean(), permission: rangePermission });
export type RangeUser = z.infer<typeof rangeUser>;

export const listPermissions = get('lab/permissions', {
  summary: 'Who may open a range: the managers, and the users who were given a permission',
  access: onRange('canViewPermissions'),
  input: z.object({ vpcId: id, ...paging(), role }),
  output: z.object({ users: z.array(rangeUser), pagination }),
});

export const searchCandidates = get('lab/permissions/search', {
  summary: 'Find people who could be added to a range, by name or address',
  access: onRange('canEditPermissions'),
  input: z.object({ vpcId: id, search: paging().search }),
  output: z.object({ users: z.array(person) }),
});

export const addPermissions = post('lab/permissions/add', {
  summary: 'Give users a permission on a range, in place of any that they had',
  access: onRange('canEditPermissions'),
  input: z.object({ vpcId: id, userIds, permission: rangePermission.default('view') }),
  output: nothing,
});

export const updatePermission = post('lab/permissions/update', {
  summary: "Change a user's permission on a range",
  access: onRange('canEditPermissions'),
  input: z.object({ vpcId: id, userId: id, permission: rangePermission }),
  output: nothing,
});

export const removePermission = post('lab/permissions/remove', {
  summary: "Take away a user's access to a range. Their open consoles close",
  access: onRange('canEditPermissions'),
  input: z.object({ vpcId: id, userId: id }),
  output: nothing,
});
