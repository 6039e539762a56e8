import type { InputOf } from '../../../contract/endpoint.ts';
import { listPermissions } from '../../../contract/people/users/permissions.ts';
import { apiQuery } from '../../api/query.ts';
import { withPeople } from '../../people/users/queries.ts';

export const permissionsQuery = (input: InputOf<typeof listPermissions>) =>
  apiQuery(listPermissions, input, withPeople);
