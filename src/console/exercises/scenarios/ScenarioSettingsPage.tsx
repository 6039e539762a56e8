import { Grid, Stack } from '@mantine/core';
import {
  deleteScenario,
  deleteScenarioImage,
  updateScenarioImage,
} from '../../../contract/exercises/scenarios/endpoints.ts';
import { type Scenario, whyNotDelete } from '../../../contract/exercises/scenarios/entities.ts';
import { useAction } from '../../api/action.ts';
import { queryClient } from '../../api/client.ts';
import { DangerPanel } from '../../ui/DangerPanel.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { PicturePanel } from '../../ui/PicturePanel.tsx';
import { PublicScenario } from './PublicScenario.tsx';
import { PublishingPanel } from './PublishingPanel.tsx';
import { isScenarioGone, useScenario } from './queries.ts';
import { ScenarioSettingsForm } from './ScenarioSettingsForm.tsx';

function ScenarioImage({ scenario: { ScenarioId: id, Image } }: { scenario: Scenario }) {
  const options = { failure: 'Failed to update image' };
  const [update, remove] = [useAction(updateScenarioImage, options), useAction(deleteScenarioImage, options)];
  return (
    <PicturePanel
      src={Image}
      seed={id}
      pending={update.isPending}
      onChoose={(picture) => update.mutate({ id, ...picture })}
      onRemove={() => remove.mutate({ id })}
    />
  );
}

/** The layout leaves for the list once it finds the scenario gone, whoever deleted it. */
function DeleteScenario({ scenario }: { scenario: Scenario }) {
  const { ScenarioId: id, Name, Status, PublicScenarioId, IsPublishScenarioPermissions } = scenario;
  const remove = useAction(deleteScenario, {
    failure: 'Failed to delete scenario',
    success: `Deleted ${Name}`,
    onError: isScenarioGone,
  });
  const lost = PublicScenarioId ? 'documents, tasks and public copy' : 'documents and tasks';
  return (
    <DangerPanel
      title="Delete scenario"
      loss={`Its ${lost} are deleted for good. Its template stays, and so do the events made from it.`}
      label="Delete scenario"
      question={`Delete ${Name}?`}
      typeName={Name}
      disabledReason={whyNotDelete(Status !== 'not published', IsPublishScenarioPermissions)}
      onConfirm={() =>
        remove.mutateAsync({ id }).catch((error: unknown) => {
          if (!isScenarioGone(error)) throw error;
          return queryClient.invalidateQueries();
        })
      }
    />
  );
}

export function ScenarioSettingsPage() {
  const scenario = useScenario();
  if (scenario.IsPublicScenario) return <PublicScenario scenario={scenario} />;
  return (
    <Grid>
      <Grid.Col span={{ base: 12, md: 7 }}>
        <Panel title="General">
          <ScenarioSettingsForm scenario={scenario} />
        </Panel>
      </Grid.Col>
      <Grid.Col span={{ base: 12, md: 5 }}>
        <Stack>
          <ScenarioImage scenario={scenario} />
          <PublishingPanel scenario={scenario} />
          <DeleteScenario scenario={scenario} />
        </Stack>
      </Grid.Col>
    </Grid>
  );
}
