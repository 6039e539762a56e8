import { Badge, Group, Text } from '@mantine/core';
import { useLocation } from '@tanstack/react-router';
import type { Playbook } from '../../../contract/ranges/playbooks/entities.ts';
import type { Column } from '../../ui/DataTable.tsx';
import { TextLink } from '../../ui/links.tsx';

export function PlaybookLink({ id, children }: { id: string; children: string }) {
  const returnTo = useLocation({ select: ({ href }) => href });
  return (
    <TextLink to="/playbooks/$playbookId" params={{ playbookId: id }} search={{ returnTo }} fw={500}>
      {children}
    </TextLink>
  );
}

export const BuiltInBadge = () => (
  <Badge variant="default" size="sm" tt="none" fw={500}>
    Built in
  </Badge>
);

/** What every list of playbooks begins with. */
export const playbookColumns: Column<Playbook>[] = [
  {
    header: 'Name',
    width: 280,
    cell: ({ PlaybookId, Name, BuiltIn }) => (
      <Group gap="xs">
        <PlaybookLink id={PlaybookId}>{Name}</PlaybookLink>
        {BuiltIn && <BuiltInBadge />}
      </Group>
    ),
  },
  {
    header: 'Description',
    cell: ({ Description }) => (
      <Text c="dimmed" lineClamp={3} style={{ whiteSpace: 'normal' }}>
        {Description}
      </Text>
    ),
  },
];

export const textsOf = ({ Name, Description }: Playbook) => [Name, Description];
