import { Button, Code, SegmentedControl, Text } from '@mantine/core';
import { IconDownload, IconHistory } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useNavigate, useSearch } from '@tanstack/react-router';
import { toRequest } from '../../../contract/endpoint.ts';
import {
  AUDIT_DAYS,
  type AuditEntry,
  auditOutcome,
  exportAudit,
  listAudit,
  UNFINISHED,
} from '../../../contract/people/audit.ts';
import { Loaded } from '../../api/Loaded.tsx';
import { apiQuery } from '../../api/query.ts';
import { useUser } from '../../api/user.ts';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { useList } from '../../ui/list.ts';
import { PageHeader } from '../../ui/PageHeader.tsx';
import { SearchBox } from '../../ui/SearchBox.tsx';
import { StatusBadge } from '../../ui/StatusBadge.tsx';
import { Time } from '../../ui/Time.tsx';
import type { Tone } from '../../ui/tone.ts';

const TONES: Partial<Record<string, Tone>> = { success: 'success', [UNFINISHED]: 'warning' };

const Aside = ({ children }: { children: string }) => (
  <Text size="xs" c="dimmed" lineClamp={2} title={children} style={{ overflowWrap: 'anywhere' }}>
    {children}
  </Text>
);

const columnsFor = (operator: boolean): Column<AuditEntry>[] => [
  { header: 'Time', width: 215, cell: (entry) => <Time at={entry.Time} /> },
  {
    header: 'Who',
    width: 220,
    cell: ({ Email, Organisation, Address }) => (
      <>
        <Text c={Email ? undefined : 'dimmed'}>{Email || 'No known account'}</Text>
        <Aside>{operator && Organisation ? `${Organisation} · ${Address}` : Address}</Aside>
      </>
    ),
  },
  {
    header: 'Action',
    cell: ({ Action, Target, Details }) => (
      <>
        <Text fw={500}>
          <Code mr={6}>{Action}</Code> {Target}
        </Text>
        <Aside>{Details}</Aside>
      </>
    ),
  },
  {
    header: 'Outcome',
    width: 160,
    cell: ({ Outcome }) => (
      <StatusBadge tone={TONES[Outcome] ?? 'critical'}>{Outcome.replaceAll('_', ' ')}</StatusBadge>
    ),
  },
];

const OUTCOMES = [
  { value: 'all', label: 'All' },
  { value: 'success', label: 'Success' },
  { value: 'refused', label: 'Refused' },
];

export function AuditPage() {
  const { canOperate } = useUser().abilities;
  const list = useList();
  const { outcome } = useSearch({ from: '/_app/audit' });
  const navigate = useNavigate({ from: '/audit' });
  const query = useQuery({
    ...apiQuery(listAudit, { ...list.params, outcome }, { topics: [] }),
    placeholderData: keepPreviousData,
    staleTime: 0,
  });
  const showOnly = (chosen: string) =>
    navigate({
      search: (others) => ({ ...others, page: undefined, outcome: auditOutcome.safeParse(chosen).data }),
    });

  const actions = (
    <>
      <SegmentedControl aria-label="Outcome" data={OUTCOMES} value={outcome ?? 'all'} onChange={showOnly} />
      <SearchBox list={list} label="Search the log" />
      <Button
        component="a"
        href={toRequest(exportAudit, { search: list.params.search, outcome }).url}
        download
        variant="default"
        leftSection={<IconDownload size={15} />}
      >
        Export CSV
      </Button>
    </>
  );
  return (
    <>
      <PageHeader
        title="Audit Log"
        description={`Who did what in the last ${AUDIT_DAYS} days.`}
        actions={actions}
      />
      <Loaded query={query} failure="Failed to load the audit log">
        {({ Entries, pagination }) => (
          <DataTable
            label="Audit log"
            columns={columnsFor(canOperate)}
            rows={Entries}
            rowKey={(entry) => entry.Id}
            paging={{ list, total: pagination.total }}
            empty={
              <EmptyState
                icon={IconHistory}
                title={outcome === 'refused' ? 'Nothing was refused' : 'Nothing yet'}
              />
            }
          />
        )}
      </Loaded>
    </>
  );
}
