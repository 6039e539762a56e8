import { Group, Stack } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import { useNavigate } from '@tanstack/react-router';
import { rangeActionProblem } from '../../../contract/ranges/lifecycle/states.ts';
import { OpenTerminals } from '../../connect/terminals/OpenTerminals.tsx';
import { useRange } from '../../ranges/lifecycle/queries.ts';
import { LatestOperation } from '../../ranges/operations/LatestOperation.tsx';
import { PlaybookFailure } from '../../ranges/playbooks/PlaybookFailure.tsx';
import { ScriptFailure } from '../../ranges/scripts/ScriptFailure.tsx';
import { LaunchFailure } from '../../ranges/systems/LaunchFailure.tsx';
import { PauseNotice } from '../../ranges/systems/PauseNotice.tsx';
import { UnreachableNotice } from '../../ranges/systems/UnreachableNotice.tsx';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { useList } from '../../ui/list.ts';
import { Notice } from '../../ui/Notice.tsx';
import { SearchBox } from '../../ui/SearchBox.tsx';
import { RangeCard } from '../ranges/RangeCard.tsx';
import { SystemsTable } from './SystemsTable.tsx';

export function SystemsPage() {
  const range = useRange();
  const list = useList();
  const navigate = useNavigate();
  const { canView, canEdit } = range.abilities;
  const isBare = canEdit && range.SystemCount === 0;

  return (
    <Stack>
      <RangeCard range={range} />
      {range.Systems.map((system) => (
        <LaunchFailure key={system.InstanceId} range={range} system={system} />
      ))}
      {range.Systems.map((system) => (
        <PauseNotice key={system.InstanceId} system={system} />
      ))}
      {range.Systems.map((system) => (
        <ScriptFailure key={system.InstanceId} range={range} system={system} />
      ))}
      {range.Systems.map((system) => (
        <PlaybookFailure key={system.InstanceId} range={range} system={system} />
      ))}
      {range.Systems.map((system) => (
        <UnreachableNotice key={system.InstanceId} system={system} />
      ))}
      {isBare && (
        <Notice tone="info">
          This range has only its Admin Box so far. Choose New System to add a machine.
        </Notice>
      )}
      <Stack gap="xs">
        <Group justify="space-between" gap="xs">
          <SearchBox list={list} label="Search systems" />
          {canEdit && (
            <ActionButton
              variant={isBare ? 'filled' : 'default'}
              icon={IconPlus}
              disabledReason={
                range.Legacy
                  ? 'Systems cannot be added to a legacy range'
                  : rangeActionProblem('edit', range.State)
              }
              onClick={() => navigate({ to: '/labs/$vpcId/addsystem', params: { vpcId: range.VpcId } })}
            >
              New System
            </ActionButton>
          )}
        </Group>
        <SystemsTable range={range} list={list} />
      </Stack>
      <OpenTerminals range={range} />
      {canView && <LatestOperation range={range} />}
    </Stack>
  );
}
