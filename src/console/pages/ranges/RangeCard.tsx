import { Group } from '@mantine/core';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { HostName } from '../../hosts/hosting/HostName.tsx';
import { RangeOrigin } from '../../library/templates/RangeOrigin.tsx';
import { RangeTemplateActions } from '../../library/templates/RangeTemplateActions.tsx';
import { CacheCredsButton } from '../../ranges/credentials/CacheCredsButton.tsx';
import { RangePower } from '../../ranges/lifecycle/RangePower.tsx';
import { sizeInWords } from '../../ranges/lifecycle/wording.ts';
import { runtimeInBrief } from '../../ranges/settings/summaries.ts';
import { SnapshotsLink } from '../../ranges/snapshots/SnapshotsLink.tsx';
import { Copyable } from '../../ui/Copyable.tsx';
import { Fact, Facts } from '../../ui/Facts.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { Time } from '../../ui/Time.tsx';

/** What a range is, and what can be done to it as a whole. */
export const RangeCard = ({ range }: { range: Range }) => (
  <Panel>
    <Group justify="space-between">
      <Facts>
        <Fact label="Network">
          <Copyable>{range.VpcCidr}</Copyable>
        </Fact>
        {range.DhcpParams.Domain && (
          <Fact label="Domain">
            <Copyable>{range.DhcpParams.Domain}</Copyable>
          </Fact>
        )}
        <Fact label="Host">
          <HostName id={range.Host} />
        </Fact>
        <Fact label="In use">{sizeInWords(range.resources.vCPU.usage, range.resources.RAM.usage)}</Fact>
        <RangeOrigin range={range} />
        <Fact label="Launched">
          <Time at={range.LaunchInfo.Time} />
        </Fact>
        {range.Minutes !== undefined && (
          <Fact label="Runtime remaining">{runtimeInBrief(range.Minutes)}</Fact>
        )}
      </Facts>
      <Group component="fieldset" aria-label="Range actions" gap={6} m={0} p={0} bd={0}>
        <RangePower range={range} />
        <SnapshotsLink range={range} />
        <CacheCredsButton range={range} />
        <RangeTemplateActions range={range} />
      </Group>
    </Group>
  </Panel>
);
