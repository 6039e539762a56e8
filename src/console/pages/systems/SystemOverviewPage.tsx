import { Stack } from '@mantine/core';
import { OpenTerminals } from '../../connect/terminals/OpenTerminals.tsx';
import { useRange } from '../../ranges/lifecycle/queries.ts';
import { sizeInWords } from '../../ranges/lifecycle/wording.ts';
import { SystemOperation } from '../../ranges/operations/SystemOperation.tsx';
import { useSystem } from '../../ranges/systems/current-system.ts';
import { EmulationNotice, KIND_NAMES } from '../../ranges/systems/kinds.tsx';
import { SystemInfoPanel } from '../../ranges/systems/SystemInfoPanel.tsx';
import { Copyable } from '../../ui/Copyable.tsx';
import { Fact, Facts } from '../../ui/Facts.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { Time } from '../../ui/Time.tsx';

export function SystemOverviewPage() {
  const range = useRange();
  const system = useSystem();
  return (
    <Stack>
      {system.Emulated && <EmulationNotice />}
      <Panel title="Overview">
        <Facts>
          <Fact label="Hostname">
            <Copyable>{system.Hostname}</Copyable>
          </Fact>
          <Fact label="Address">
            <Copyable>{system.IpAddress}</Copyable>
          </Fact>
          <Fact label="Operating system">{system.OS}</Fact>
          {!system.AdminBox && <Fact label="Kind">{KIND_NAMES[system.Kind]}</Fact>}
          {system.resources.vCPU > 0 && (
            <Fact label={`Type: ${system.Type}`}>
              {sizeInWords(system.resources.vCPU, system.resources.RAM)}
            </Fact>
          )}
          {system.DiskSize > 0 && <Fact label="Disk">{system.DiskSize} GB</Fact>}
          {system.Cost !== undefined && <Fact label="Running cost">${system.Cost} per hour</Fact>}
          <Fact label="System id">
            <Copyable>{system.InstanceId}</Copyable>
          </Fact>
          <Fact label="Launched">
            <Time at={system.LaunchInfo.Time} />
          </Fact>
        </Facts>
      </Panel>
      <OpenTerminals range={range} instanceId={system.InstanceId} />
      {range.abilities.canEdit && <SystemInfoPanel range={range} system={system} />}
      {range.abilities.canView && <SystemOperation range={range} system={system} />}
    </Stack>
  );
}
