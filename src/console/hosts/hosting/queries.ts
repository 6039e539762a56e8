import { useQuery } from '@tanstack/react-query';
import type { InputOf } from '../../../contract/endpoint.ts';
import { getHostChoices, getHosting } from '../../../contract/hosts/hosting.ts';
import { getImages } from '../../../contract/ranges/systems/endpoints.ts';
import { apiQuery } from '../../api/query.ts';

const topics = [{ topic: 'hosting' }];

export const hostingQuery = apiQuery(getHosting, {}, { topics, poll: 'hosting' });

/** With a range, the images and types of the place where that range is hosted. */
export const imagesQuery = (VpcId?: string) =>
  apiQuery(getImages, { VpcId }, { topics: [...topics, { topic: 'library' }] });

export const hostChoicesQuery = (input: InputOf<typeof getHostChoices>) =>
  apiQuery(getHostChoices, input, { topics: [...topics, { topic: 'library' }] });

/** One of the organisation's hosts, once the list has been read. */
export const useHost = (id: string) => useQuery(hostingQuery).data?.Hosts.find(({ Id }) => Id === id);

/** Those that the operator grants. The others are an organisation's own. */
export const useSharedHosts = () =>
  useQuery(hostingQuery).data?.Hosts.filter(({ Capabilities }) => !Capabilities.Billed) ?? [];
