import {
  getInstallation,
  getOrganisation,
  listOrganisations,
} from '../../../contract/installation/operator/endpoints.ts';
import { apiQuery } from '../../api/query.ts';
import { withPeople } from '../../people/users/queries.ts';
import type { ListParams } from '../../ui/list.ts';

export const organisationsQuery = (params: ListParams) => apiQuery(listOrganisations, params, withPeople);

export const organisationQuery = (OrganisationId: string) =>
  apiQuery(getOrganisation, { OrganisationId }, withPeople);

export const installationQuery = apiQuery(getInstallation, {}, withPeople);
