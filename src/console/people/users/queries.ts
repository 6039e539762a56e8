import type { InputOf } from '../../../contract/endpoint.ts';
import { getUser, listUsers } from '../../../contract/people/users/endpoints.ts';
import { apiQuery } from '../../api/query.ts';

export const MANAGERS_PER_PAGE = 10;

export const withPeople = { topics: [{ topic: 'people' }] };

export const usersQuery = (params: InputOf<typeof listUsers>) => apiQuery(listUsers, params, withPeople);

export const memberQuery = (userId: string) => apiQuery(getUser, { userId }, withPeople);
