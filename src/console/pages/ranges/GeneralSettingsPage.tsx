import { Stack } from '@mantine/core';
import { RangeFilePanel } from '../../library/range-files/RangeFilePanel.tsx';
import { RangeOrigin } from '../../library/templates/RangeOrigin.tsx';
import { LaunchedBy } from '../../people/users/LaunchedBy.tsx';
import { useRange } from '../../ranges/lifecycle/queries.ts';
import { SshKeyPanel } from '../../ranges/lifecycle/SshKeyPanel.tsx';
import { PowerPanel } from '../../ranges/settings/PowerPanel.tsx';
import { RangeSettingsPanel } from '../../ranges/settings/RangeSettingsPanel.tsx';
import { Copyable } from '../../ui/Copyable.tsx';
import { Fact, Facts } from '../../ui/Facts.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { Time } from '../../ui/Time.tsx';

export function GeneralSettingsPage() {
  const range = useRange();
  return (
    <Stack>
      <RangeSettingsPanel range={range} />
      <PowerPanel range={range} />
      <Panel title="Launch Info">
        <Facts>
          <Fact label="Range id">
            <Copyable>{range.VpcId}</Copyable>
          </Fact>
          <Fact label="Attacker VPN interface">
            <Copyable>{range.AttackerInterface}</Copyable>
          </Fact>
          <Fact label="Launched">
            <Time at={range.LaunchInfo.Time} />
          </Fact>
          {range.LaunchInfo.UserName && (
            <Fact label="Launched by">
              <LaunchedBy launch={range.LaunchInfo} />
            </Fact>
          )}
          <RangeOrigin range={range} />
        </Facts>
      </Panel>
      <RangeFilePanel range={range} />
      <SshKeyPanel range={range} />
    </Stack>
  );
}
