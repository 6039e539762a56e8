import { Stack, Text } from '@mantine/core';
import { IconScript } from '@tabler/icons-react';
import { useSuspenseQuery } from '@tanstack/react-query';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import type { LaunchScript } from '../../../contract/ranges/scripts/endpoints.ts';
import type { System } from '../../../contract/ranges/systems/entities.ts';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { ButtonLink, TextLink } from '../../ui/links.tsx';
import { useRange } from '../lifecycle/queries.ts';
import { ParametersPanel } from './ParametersPanel.tsx';
import { scriptsQuery } from './queries.ts';
import { DeleteScriptButton, RunScriptButton } from './ScriptActions.tsx';
import { ScriptStatus } from './ScriptStatus.tsx';
import { SCRIPT_TYPES } from './wording.ts';

interface Row {
  range: Range;
  system: System;
  script: LaunchScript | undefined;
}

const Actions = ({ range, system, script }: Row) => (
  <>
    <ButtonLink
      to="/labs/$vpcId/settings/scripts/$instanceId"
      params={{ vpcId: range.VpcId, instanceId: system.InstanceId }}
      aria-label={`${script ? 'Edit the script of' : 'Add script to'} ${system.Name}`}
      variant="default"
      size="xs"
    >
      {script ? 'Edit' : 'Add script'}
    </ButtonLink>
    {script && (script.Source || !script.Built) && <RunScriptButton range={range} system={system} />}
    {script && <DeleteScriptButton range={range} system={system} />}
  </>
);

const partsInWords = ({ Type, Source, Setup, Built }: LaunchScript) =>
  [Setup && (Built ? 'Set-up (done)' : 'Set-up'), Source && SCRIPT_TYPES[Type]].filter(Boolean).join(' · ');

const columns: Column<Row>[] = [
  { header: 'System', cell: ({ system }) => <Text fw={500}>{system.Name}</Text> },
  {
    header: 'Script',
    cell: ({ script }) => (script ? partsInWords(script) : <Text c="dimmed">None</Text>),
  },
  {
    header: 'Runs after',
    cell: ({ range, script }) =>
      range.Systems.filter(({ InstanceId }) => script?.After.includes(InstanceId))
        .map(({ Name }) => Name)
        .join(', '),
  },
  { header: 'Result', cell: ({ script }) => script && <ScriptStatus result={script.Result} /> },
  {
    header: 'Output',
    cell: ({ range, script }) =>
      script &&
      script.Result !== 'not run' && (
        <TextLink
          to="/labs/$vpcId/settings/launchoutput/$scriptId"
          params={{ vpcId: range.VpcId, scriptId: script.Id }}
        >
          View output
        </TextLink>
      ),
  },
  { header: 'Actions', kind: 'actions', cell: (row) => <Actions {...row} /> },
];

export function ScriptsPage() {
  const range = useRange();
  const { Scripts } = useSuspenseQuery(scriptsQuery(range.VpcId)).data;
  const rows = range.Systems.filter(({ AdminBox }) => !AdminBox).map((system) => ({
    range,
    system,
    script: Scripts.find(({ InstanceId }) => InstanceId === system.InstanceId),
  }));

  return (
    <Stack>
      <Text c="dimmed">
        A template of this range carries these scripts. Each runs as root, once, in every range that is
        launched from it. A set-up builds the disk here, and copies of that disk do not run it again.
      </Text>
      <DataTable
        label="Launch scripts"
        columns={columns}
        rows={rows}
        rowKey={({ system }) => system.InstanceId}
        empty={
          <EmptyState icon={IconScript} title="No systems yet">
            Add a system, then give it a script here.
          </EmptyState>
        }
      />
      <ParametersPanel range={range} />
    </Stack>
  );
}
