import {
  getPlaybook,
  getPlaybookJob,
  listPlaybookJobs,
  listPlaybooks,
} from '../../../contract/ranges/playbooks/endpoints.ts';
import { apiQuery } from '../../api/query.ts';
import type { ListParams } from '../../ui/list.ts';

const catalog = { topics: [{ topic: 'library' }] };
const jobsOf = (id: string) => ({ topics: [{ topic: 'playbook-jobs', id }], poll: 'jobs' as const });

export const playbooksQuery = apiQuery(listPlaybooks, {}, catalog);

export const playbookQuery = (id: string, path?: string) => apiQuery(getPlaybook, { id, path }, catalog);

export const jobsQuery = (vpcId: string, instanceId: string, params: ListParams) =>
  apiQuery(listPlaybookJobs, { vpcId, instanceId, ...params }, jobsOf(vpcId));

export const jobQuery = (vpcId: string, jobId: string) =>
  apiQuery(getPlaybookJob, { vpcId, jobId }, jobsOf(vpcId));
