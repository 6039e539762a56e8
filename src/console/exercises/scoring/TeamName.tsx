import { ColorSwatch, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';

interface Props {
  team: { Name: string; TeamColor: string };
  children?: ReactNode;
}

/** With the colour of the team's line on the chart. */
export const TeamName = ({ team, children }: Props) => (
  <Group component="span" gap={8} wrap="nowrap">
    <ColorSwatch component="span" color={team.TeamColor} size={10} withShadow={false} flex="none" />
    <Text span fw={500} style={{ overflowWrap: 'anywhere' }}>
      <bdi>{team.Name}</bdi>
    </Text>
    {children}
  </Group>
);
