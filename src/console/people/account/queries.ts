import { useSuspenseQuery } from '@tanstack/react-query';
import { getAccount } from '../../../contract/people/auth/account.ts';
import { apiQuery } from '../../api/query.ts';

export const accountQuery = apiQuery(getAccount, {}, { topics: [], poll: 'slow' });

export const useAccount = () => useSuspenseQuery(accountQuery).data;
