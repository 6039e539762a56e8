import { Stack } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Loaded } from '../../api/Loaded.tsx';
import { useList } from '../../ui/list.ts';
import { Pager } from '../../ui/Pager.tsx';
import { useRange } from '../lifecycle/queries.ts';
import { OperationPanel } from './OperationPanel.tsx';
import { OPERATIONS_PER_PAGE, operationsQuery } from './queries.ts';

export function ActivityPage() {
  const range = useRange();
  const list = useList(OPERATIONS_PER_PAGE);
  const query = useQuery({ ...operationsQuery(range.VpcId, list.params), placeholderData: keepPreviousData });
  return (
    <Loaded query={query} failure="Failed to load the range's activity">
      {({ Operations, pagination }) => (
        <>
          <Stack>
            {Operations.map((operation) => (
              <OperationPanel key={operation.OperationId} operation={operation} systems={range.Systems} />
            ))}
          </Stack>
          <Pager list={list} total={pagination.total} />
        </>
      )}
    </Loaded>
  );
}
