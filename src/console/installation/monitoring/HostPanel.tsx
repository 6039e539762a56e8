import { SimpleGrid, Stack } from '@mantine/core';
import type { Capacity, HostStatus } from '../../../contract/installation/operator/status.ts';
import { counted } from '../../../contract/text.ts';
import { formatSize } from '../../ui/format.ts';
import { Notice } from '../../ui/Notice.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { StatusBadge } from '../../ui/StatusBadge.tsx';
import { Meter } from './Meter.tsx';

function Bytes({ label, Total, Free, Spare }: Capacity['Memory'] & { label: string }) {
  const kept = Math.max(0, Free - Spare);
  return (
    <Meter
      label={label}
      used={1 - Free / Total}
      reserved={kept / Total}
      figure={formatSize(Spare)}
      unit="spare for ranges"
      note={`${formatSize(Total - Free)} of ${formatSize(Total)} in use, ${formatSize(kept)} kept free`}
    />
  );
}

const Meters = ({ Memory, Disk, Cores, Load }: Capacity) => (
  <SimpleGrid component="dl" cols={{ base: 1, sm: 3 }} spacing="xl" m={0}>
    <Bytes label="Memory" {...Memory} />
    <Bytes label="Disk" {...Disk} />
    <Meter
      label="Load"
      used={Load / Cores}
      figure={Load.toFixed(1)}
      unit={`on ${counted(Cores, 'core')}`}
      note="Average of the last minute"
    />
  </SimpleGrid>
);

function demandInWords({ Ranges, Systems, RAM, vCPU }: HostStatus) {
  if (Ranges === 0) return 'No ranges';
  const ceilings =
    Systems > 0 ? `, sized at ${RAM.toLocaleString()} GB and ${vCPU.toLocaleString()} vCPU` : '';
  return `${counted(Ranges, 'range')} with ${counted(Systems, 'system')} on${ceilings}`;
}

export function HostPanel({ host }: { host: HostStatus }) {
  const { Name, Organisation, Ready, Problems, Capacity: capacity } = host;
  return (
    <Panel
      title={Organisation ? `${Name}, of ${Organisation}` : Name}
      description={demandInWords(host)}
      actions={
        <StatusBadge tone={Ready ? 'success' : 'critical'}>{Ready ? 'Ready' : 'Cannot host'}</StatusBadge>
      }
      flush
    >
      {(capacity || Problems.length > 0) && (
        <Stack p="md">
          {Problems.map((check) => (
            <Notice
              key={check.Name}
              tone={check.Status === 'failed' ? 'critical' : 'warning'}
              title={check.Name}
            >
              {check.Detail} {check.Mend}
            </Notice>
          ))}
          {capacity && <Meters {...capacity} />}
        </Stack>
      )}
    </Panel>
  );
}
