import { Box, Group, Text } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { IconServerOff } from '@tabler/icons-react';
import { useSuspenseQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import type { System } from '../../../contract/ranges/systems/entities.ts';
import { rangeQuery } from '../../ranges/lifecycle/queries.ts';
import { Copyable } from '../../ui/Copyable.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { TextLink } from '../../ui/links.tsx';

interface Props {
  vpcId: string;
  instanceId: string;
  children: (shown: { range: Range; system: System; heading: ReactNode }) => ReactNode;
}

/** A window that one system has to itself. */
export function SystemWindow({ vpcId, instanceId, children }: Props) {
  const range = useSuspenseQuery(rangeQuery(vpcId)).data;
  const system = range.Systems.find(({ InstanceId }) => InstanceId === instanceId);
  useDocumentTitle(`${system?.Name ?? 'Console'} · ${range.Name}`);

  const rangeLink = (
    <TextLink to="/labs/$vpcId" params={{ vpcId }} c="dimmed" truncate>
      {range.Name}
    </TextLink>
  );
  if (!system)
    return (
      <EmptyState icon={IconServerOff} title="This system is no longer in the range" action={rangeLink} />
    );

  const heading = (
    <Group gap="xs" wrap="nowrap" miw={0}>
      <img src="/favicon.svg" alt="" width={18} height={18} />
      {rangeLink}
      <Text c="dimmed" aria-hidden>
        /
      </Text>
      <Text component="h1" fw={600} lts={0} mr={4} truncate>
        {system.Name}
      </Text>
      <Text c="dimmed" flex="none">
        <Copyable>{system.IpAddress}</Copyable>
      </Text>
    </Group>
  );
  return (
    <Box component="main" h="100dvh">
      {children({ range, system, heading })}
    </Box>
  );
}
