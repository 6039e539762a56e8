import type { Client } from '../../src/contract/client.ts';
import type { InputOf } from '../../src/contract/endpoint.ts';
import { createTemplate } from '../../src/contract/library/templates/endpoints.ts';
import { launchRange } from '../../src/contract/ranges/lifecycle/endpoints.ts';
import { takeSnapshot } from '../../src/contract/ranges/snapshots/endpoints.ts';
import { finished, openRange } from './ranges.ts';

/** The id of a snapshot that has been taken: of one system, or of the whole range. */
export const snapshotOf = async (call: Client, VpcId: string, InstanceId?: string) =>
  (await finished(call, call(takeSnapshot, { VpcId, InstanceId, CustomerName: 'Test' }))).SnapId;

/** The id of a template that is ready. */
export const templateOf = async (
  call: Client,
  vpcId: string,
  input: Partial<InputOf<typeof createTemplate>> = {},
) => (await finished(call, call(createTemplate, { vpcId, name: 'Test template', ...input }))).TemplateId;

/** A running range from a template, with its systems' ids in order. */
export async function rangeFrom(
  call: Client,
  LabId: string,
  input: InputOf<typeof launchRange> = {},
  limitMs?: number,
) {
  const { VpcId } = await finished(call, call(launchRange, { LabId, ...input }), limitMs);
  const range = await openRange(call, VpcId);
  const systemIds = async () =>
    (await range.read()).Systems.filter(({ AdminBox }) => !AdminBox).map(({ InstanceId }) => InstanceId);
  return { ...range, systemIds };
}
