import { useQuery } from '@tanstack/react-query';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { OperationPanel } from './OperationPanel.tsx';
import { operationsQuery } from './queries.ts';

export function LatestOperation({ range }: { range: Range }) {
  const operation = useQuery(operationsQuery(range.VpcId, { pageSize: 1 })).data?.Operations[0];
  return (
    operation && <OperationPanel key={operation.OperationId} operation={operation} systems={range.Systems} />
  );
}
