import type { Client } from '../../src/contract/client.ts';
import type { InputOf } from '../../src/contract/endpoint.ts';
import { uploadForm } from '../../src/contract/files.ts';
import * as api from '../../src/contract/ranges/playbooks/endpoints.ts';
import { isUnfinished } from '../../src/contract/ranges/playbooks/entities.ts';
import { until } from './waiting.ts';

/** The reply, whether it is a success or a refusal. */
export async function sendPlaybook(
  { url, token }: { url: string; token: string },
  content: string | Buffer,
  fields: InputOf<typeof api.uploadPlaybook> = {},
): Promise<any> {
  const query = new URLSearchParams(fields).toString();
  const response = await fetch(`${url}/api/${api.uploadPlaybook.path}?${query}`, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}` },
    body: uploadForm({ url, fields: {} }, new Blob([content])),
  });
  return response.json();
}

/** A playbook of one play, as JSON, which is also YAML. */
export const playOf = (name: string, tasks: object[], rest: object = {}) =>
  JSON.stringify([{ name, hosts: 'all', gather_facts: false, tasks, ...rest }]);

/** Runs playbooks on one system. */
export function playbooksOn(call: Client, vpcId: string, instanceId: string) {
  const read = (jobId: string, wait = 0) => call(api.getPlaybookJob, { vpcId, jobId, wait });
  const start = async (id: string, more: Partial<InputOf<typeof api.runPlaybook>> = {}) =>
    (await call(api.runPlaybook, { id, vpcId, instanceId, ...more })).JobId;

  /** The first run on a machine waits for Ansible's image to be built. */
  async function end(jobId: string) {
    await until(`${jobId} ends`, async () => !isUnfinished((await read(jobId, 10)).Status), 600_000);
    return read(jobId);
  }

  return {
    read,
    start,
    end,
    run: async (...args: Parameters<typeof start>) => end(await start(...args)),
    cancel: (jobId: string) => call(api.cancelPlaybookJob, { vpcId, jobId }),
    repeat: async (jobId: string) => end((await call(api.repeatPlaybookJob, { vpcId, jobId })).JobId),
    history: async () => (await call(api.listPlaybookJobs, { vpcId, instanceId })).Jobs,
  };
}
