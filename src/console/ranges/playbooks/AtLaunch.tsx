import { Text } from '@mantine/core';
import { IconRocket, IconX } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { getRange } from '../../../contract/ranges/lifecycle/endpoints.ts';
import { saveLaunchPlaybooks } from '../../../contract/ranges/playbooks/endpoints.ts';
import type { Playbook } from '../../../contract/ranges/playbooks/entities.ts';
import type { System } from '../../../contract/ranges/systems/entities.ts';
import { call, queryClient } from '../../api/client.ts';
import { reportFailure } from '../../api/failures.ts';
import { IconButton } from '../../ui/ActionButton.tsx';
import { type Column, Rows } from '../../ui/DataTable.tsx';
import { openDialog } from '../../ui/dialog.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { useRange } from '../lifecycle/queries.ts';
import { useSystem } from '../systems/current-system.ts';
import { VariablesForm } from './VariablesForm.tsx';

type Entry = NonNullable<System['LaunchPlaybooks']>[number];

const EXPLANATION =
  "Every range launched from a template of this one runs these once, in order, after the system's launch script.";

function useLaunchList() {
  const [{ VpcId }, { InstanceId, LaunchPlaybooks: entries = [] }] = [useRange(), useSystem()];
  const change = useMutation({
    // The call replaces the list, so the edit is made to the latest one.
    async mutationFn(edit: (latest: Entry[]) => Omit<Entry, 'Name'>[]) {
      const { Systems } = await call(getRange, { vpcId: VpcId });
      const latest = Systems.find((system) => system.InstanceId === InstanceId)?.LaunchPlaybooks ?? [];
      await call(saveLaunchPlaybooks, { VpcId, InstanceId, Playbooks: edit(latest) });
    },
    onSuccess: () => queryClient.invalidateQueries(),
    onError: (error) => reportFailure(error, 'Failed to save changes'),
  });
  return { entries, change };
}

export function AddToLaunchButton({ playbook }: { playbook: Playbook }) {
  const { PlaybookId, Name } = playbook;
  const { entries, change } = useLaunchList();
  const add = (Variables: Entry['Variables']) =>
    change.mutateAsync((latest) => [...latest, { PlaybookId, Variables }]);
  const label = `Run ${Name} at launch`;
  const ask = () =>
    openDialog({
      title: label,
      content: (close) => (
        <VariablesForm playbook={playbook} submitLabel="Add" close={close} onSubmit={add}>
          <Text>
            It does not run now. It runs once in every range that is launched from a template of this one.
          </Text>
        </VariablesForm>
      ),
    });
  const listed = entries.some((entry) => entry.PlaybookId === PlaybookId);
  return (
    <IconButton
      label={label}
      icon={IconRocket}
      disabledReason={listed ? 'It already runs at launch' : undefined}
      onClick={ask}
    />
  );
}

function RemoveButton({ entry }: { entry: Entry }) {
  const { change } = useLaunchList();
  return (
    <IconButton
      label={`Do not run ${entry.Name} at launch`}
      icon={IconX}
      loading={change.isPending}
      onClick={() =>
        change.mutate((latest) => latest.filter(({ PlaybookId }) => PlaybookId !== entry.PlaybookId))
      }
    />
  );
}

const columns: Column<Entry>[] = [
  { header: 'Name', width: 280, cell: ({ Name }) => <Text fw={500}>{Name}</Text> },
  {
    header: 'Variables',
    cell: ({ Variables }) => (
      <Text ff="monospace" size="xs" c="dimmed">
        {Object.entries(Variables)
          .map(([name, value]) => `${name}=${value}`)
          .join(', ')}
      </Text>
    ),
  },
  { header: 'Actions', kind: 'actions', cell: (entry) => <RemoveButton entry={entry} /> },
];

export function LaunchPanel() {
  const { LaunchPlaybooks = [] } = useSystem();
  if (LaunchPlaybooks.length === 0) return null;
  return (
    <Panel title="At launch" description={EXPLANATION} flush>
      <Rows
        label="Playbooks at launch"
        columns={columns}
        rows={LaunchPlaybooks}
        rowKey={({ PlaybookId }) => PlaybookId}
      />
    </Panel>
  );
}
