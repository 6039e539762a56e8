import { Group, Stack, Text } from '@mantine/core';
import { IconBook2, IconPlayerPlay } from '@tabler/icons-react';
import { useSuspenseQuery } from '@tanstack/react-query';
import { runPlaybook } from '../../../contract/ranges/playbooks/endpoints.ts';
import type { Playbook } from '../../../contract/ranges/playbooks/entities.ts';
import { playbookProblem } from '../../../contract/ranges/playbooks/states.ts';
import { useAction } from '../../api/action.ts';
import { useUser } from '../../api/user.ts';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { openDialog } from '../../ui/dialog.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { pageOf, useList } from '../../ui/list.ts';
import { Notice } from '../../ui/Notice.tsx';
import { SearchBox } from '../../ui/SearchBox.tsx';
import { useRange } from '../lifecycle/queries.ts';
import { useSystem } from '../systems/current-system.ts';
import { AddToLaunchButton, LaunchPanel } from './AtLaunch.tsx';
import { playbookColumns, textsOf } from './columns.tsx';
import { useOpenJob } from './JobParts.tsx';
import { playbooksQuery } from './queries.ts';
import { UploadButton } from './UploadButton.tsx';
import { VariablesForm } from './VariablesForm.tsx';

function RunButton({ playbook }: { playbook: Playbook }) {
  const [range, system] = [useRange(), useSystem()];
  const run = useAction(runPlaybook, { failure: 'Failed to run playbook', onSuccess: useOpenJob() });
  const where = { id: playbook.PlaybookId, vpcId: range.VpcId, instanceId: system.InstanceId };
  const ask = () =>
    openDialog({
      title: `Run ${playbook.Name}`,
      content: (close) => (
        <VariablesForm
          playbook={playbook}
          submitLabel="Run"
          close={close}
          onSubmit={(Variables) => run.mutateAsync({ ...where, Variables })}
        >
          <Text>It runs as root on {system.Name}.</Text>
        </VariablesForm>
      ),
    });
  return (
    <ActionButton
      size="xs"
      icon={IconPlayerPlay}
      aria-label={`Run ${playbook.Name}`}
      disabledReason={playbookProblem(system, range.AdminBoxOn)}
      onClick={ask}
    >
      Run
    </ActionButton>
  );
}

const columns: Column<Playbook>[] = [
  ...playbookColumns,
  {
    header: 'Actions',
    kind: 'actions',
    cell: (playbook) => (
      <>
        <RunButton playbook={playbook} />
        <AddToLaunchButton playbook={playbook} />
      </>
    ),
  },
];

export function CatalogPage() {
  const list = useList();
  const { canManagePlaybooks } = useUser().abilities;
  const problem = playbookProblem(useSystem(), useRange().AdminBoxOn);
  const { Playbooks } = useSuspenseQuery(playbooksQuery).data;
  return (
    <Stack>
      {problem && <Notice tone="info">{problem}. Playbooks need a running system.</Notice>}
      <LaunchPanel />
      <Group justify="space-between">
        <SearchBox list={list} label="Search playbooks" />
        {canManagePlaybooks && <UploadButton />}
      </Group>
      <DataTable
        label="Playbooks"
        columns={columns}
        rowKey={({ PlaybookId }) => PlaybookId}
        empty={<EmptyState icon={IconBook2} title="No playbooks yet" />}
        {...pageOf(Playbooks, list, textsOf)}
      />
    </Stack>
  );
}
