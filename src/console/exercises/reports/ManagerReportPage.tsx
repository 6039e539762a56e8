import { Button, Group, Menu, NativeSelect, Stack } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { useNavigate, useSearch } from '@tanstack/react-router';
import { toRequest } from '../../../contract/endpoint.ts';
import { getCtftimeFeed } from '../../../contract/exercises/scoring/endpoints.ts';
import { exportReport, getReport, REPORT_TABLES } from '../../../contract/exercises/scoring/report.ts';
import { Loaded } from '../../api/Loaded.tsx';
import { fileStem } from '../../ui/download.ts';
import { useEvent } from '../events/queries.ts';
import { PrintButton } from './PrintButton.tsx';
import { reportQuery } from './queries.ts';
import { ReportView } from './ReportView.tsx';

function ExportMenu({ teamId }: { teamId?: string }) {
  const { EventId: eventId, Name } = useEvent();
  const files = [
    ...REPORT_TABLES.map((table) => ({
      label: `CSV of the ${table}`,
      name: `${table}.csv`,
      ...toRequest(exportReport, { eventId, teamId, table }),
    })),
    { label: 'JSON of the whole report', name: 'report.json', ...toRequest(getReport, { eventId, teamId }) },
    { label: 'CTFtime feed', name: 'ctftime.json', ...toRequest(getCtftimeFeed, { eventId }) },
  ];
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <Button variant="default" leftSection={<IconDownload size={15} />}>
          Export
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {files.map(({ label, name, url }) => (
          <Menu.Item key={name} component="a" href={url} download={`${fileStem(Name)}-${name}`}>
            {label}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}

export function ManagerReportPage() {
  const eventId = useEvent().EventId;
  const { team } = useSearch({ from: '/_app/events/a/$eventId/report' });
  const navigate = useNavigate({ from: '/events/a/$eventId/report' });
  const teams = useQuery(reportQuery(eventId)).data?.Teams ?? [];
  const query = useQuery(reportQuery(eventId, team));
  return (
    <Stack>
      <Group gap="xs">
        <NativeSelect
          aria-label="Report for"
          mr="auto"
          maw={320}
          value={team ?? ''}
          data={[
            { value: '', label: 'All teams' },
            ...teams.map(({ TeamId, Name }) => ({ value: TeamId, label: Name })),
          ]}
          onChange={(event) => void navigate({ search: { team: event.currentTarget.value || undefined } })}
        />
        <ExportMenu teamId={team} />
        <PrintButton />
      </Group>
      <Loaded query={query} failure="Failed to load the report">
        {(report) => <ReportView report={report} team={team ? report.Teams[0] : undefined} />}
      </Loaded>
    </Stack>
  );
}
