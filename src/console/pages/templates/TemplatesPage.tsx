import { Group, Stack, Text } from '@mantine/core';
import { IconTemplate } from '@tabler/icons-react';
import { useSuspenseQuery } from '@tanstack/react-query';
import type { TemplateSummary } from '../../../contract/library/templates/entities.ts';
import { ImportBundleButton } from '../../exchange/bundles/ImportBundleButton.tsx';
import { templatesQuery } from '../../library/templates/queries.ts';
import { DeleteButton, LaunchButton } from '../../library/templates/TemplateButtons.tsx';
import { visibilityInWords } from '../../library/templates/wording.ts';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { ButtonLink, TextLink } from '../../ui/links.tsx';
import { pageOf, useList } from '../../ui/list.ts';
import { PageHeader } from '../../ui/PageHeader.tsx';
import { SearchBox } from '../../ui/SearchBox.tsx';
import { StatusBadge } from '../../ui/StatusBadge.tsx';
import { Time } from '../../ui/Time.tsx';

const badges = {
  pending: (
    <StatusBadge tone="warning" busy>
      Pending
    </StatusBadge>
  ),
  copying: (
    <StatusBadge tone="warning" busy>
      Copying
    </StatusBadge>
  ),
  failed: <StatusBadge tone="critical">Failed</StatusBadge>,
  ready: null,
};

const Name = ({ id, name, pending, state }: TemplateSummary) => (
  <Group gap="xs">
    {pending ? (
      <Text fw={500}>{name}</Text>
    ) : (
      <TextLink to="/templates/$templateId" params={{ templateId: id }} fw={500}>
        {name}
      </TextLink>
    )}
    {badges[state]}
  </Group>
);

const columns: Column<TemplateSummary>[] = [
  { header: 'Name', cell: (template) => <Name {...template} /> },
  {
    header: 'Description',
    width: '35%',
    cell: ({ description, failure }) => (
      <Text c="dimmed" lineClamp={2} style={{ whiteSpace: 'normal' }}>
        {failure ?? description}
      </Text>
    ),
  },
  { header: 'Sharing', cell: (template) => visibilityInWords(template.public, template.shared) },
  { header: 'Date', cell: ({ timestamp }) => <Time at={timestamp} /> },
  {
    header: 'Actions',
    kind: 'actions',
    cell: (template) => (
      <>
        <LaunchButton {...template} />
        <DeleteButton {...template} />
      </>
    ),
  },
];

export const NoTemplates = () => (
  <EmptyState
    icon={IconTemplate}
    title="No templates yet"
    action={
      <ButtonLink to="/labs" variant="default">
        Go to your ranges
      </ButtonLink>
    }
  >
    Build a range, then press Template on its card.
  </EmptyState>
);

export function TemplatesPage() {
  const list = useList();
  const { templates } = useSuspenseQuery(templatesQuery).data;
  return (
    <>
      <PageHeader
        title="Range Templates"
        description="Saved ranges, each ready to launch as often as you need."
        actions={<ImportBundleButton />}
      />
      <Stack gap="sm">
        {templates.length > 0 && <SearchBox list={list} label="Search templates" />}
        <DataTable
          label="Templates"
          columns={columns}
          rowKey={({ id }) => id}
          {...pageOf(templates, list, ({ name, description }) => [name, description])}
          empty={<NoTemplates />}
        />
      </Stack>
    </>
  );
}
