import { useQuery } from '@tanstack/react-query';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import type { System } from '../../../contract/ranges/systems/entities.ts';
import { OperationPanel } from './OperationPanel.tsx';
import { operationQuery } from './queries.ts';

/** The latest work on a system, without the stages of the others that shared it. */
export function SystemOperation({ range, system }: { range: Range; system: System }) {
  const operation = useQuery(operationQuery(range.VpcId, system.OperationId)).data;
  if (!operation) return null;
  const Stages = operation.Stages.filter(({ InstanceId }) => !InstanceId || InstanceId === system.InstanceId);
  return <OperationPanel operation={{ ...operation, Stages }} systems={range.Systems} />;
}
