import { Group, Stack, Text } from '@mantine/core';
import { publishScenario } from '../../../contract/exercises/scenarios/endpoints.ts';
import { isPublishing, type Scenario } from '../../../contract/exercises/scenarios/entities.ts';
import { useAction } from '../../api/action.ts';
import { Reveals } from '../../library/templates/Reveals.tsx';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { Fact, Facts } from '../../ui/Facts.tsx';
import { TextLink } from '../../ui/links.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { StatusBadge } from '../../ui/StatusBadge.tsx';

function statusOf(scenario: Scenario) {
  if (isPublishing(scenario)) return 'Publishing Status: Publishing, this may take 10+ minutes';
  return scenario.Status === 'published'
    ? 'Publishing Status: Published'
    : 'Publishing Status: Not Published';
}

const regionBadges = {
  done: <StatusBadge tone="success">Published</StatusBadge>,
  copying: (
    <StatusBadge tone="info" busy>
      Copying
    </StatusBadge>
  ),
  'not published': <StatusBadge tone="neutral">Not published</StatusBadge>,
};

const Regions = ({ regions }: { regions: Scenario['PublishingStatus'] }) =>
  regions.length > 1 && (
    <Facts>
      {regions.map(({ Region, Name, Status }) => (
        <Fact key={Region} label={Name}>
          {regionBadges[Status]}
        </Fact>
      ))}
    </Facts>
  );

function Controls({
  scenario: { ScenarioId: id, Name, PublicScenarioId, TemplateId },
}: {
  scenario: Scenario;
}) {
  const publish = useAction(publishScenario, {
    failure: 'Failed to publish scenario',
    success: `Publishing ${Name}`,
  });
  const unpublish = useAction(publishScenario, {
    failure: 'Failed to unpublish scenario',
    success: `Unpublished ${Name}`,
  });
  const askToPublish = () =>
    confirm({
      title: `Publish ${Name}?`,
      message: (
        <>
          Every organisation’s managers will be able to read and run it as it is now: its answers, its files,
          and all that its template holds.
          {TemplateId && <Reveals templateId={TemplateId} />}
        </>
      ),
      confirmLabel: 'Publish',
      onConfirm: () => publish.mutateAsync({ id }),
    });
  const askToUnpublish = () =>
    confirm({
      title: `Unpublish ${Name}?`,
      message:
        'Its public copy is deleted. Events and scenarios that were made from it keep what they copied.',
      confirmLabel: 'Unpublish',
      danger: true,
      onConfirm: () => unpublish.mutateAsync({ id, unpublish: true }),
    });
  return (
    <Group gap="xs">
      <ActionButton onClick={askToPublish}>Publish</ActionButton>
      {PublicScenarioId && <ActionButton onClick={askToUnpublish}>Unpublish</ActionButton>}
    </Group>
  );
}

export function PublishingPanel({ scenario }: { scenario: Scenario }) {
  const { PublicScenarioId: copyId, PublishingFailure, IsPublishScenarioPermissions: mayPublish } = scenario;
  return (
    <Panel title="Publishing" description="An operator can give every organisation a read-only copy.">
      <Stack gap="sm">
        <Text fw={500} component="output">
          {statusOf(scenario)}
        </Text>
        {scenario.Status !== 'not published' && <Regions regions={scenario.PublishingStatus} />}
        {copyId && (
          <Text c="dimmed">
            Changes reach{' '}
            <TextLink to="/scenarios/$scenarioId" params={{ scenarioId: copyId }} underline="always">
              the public copy
            </TextLink>{' '}
            when it is published again.
          </Text>
        )}
        {PublishingFailure && (
          <Notice tone="critical" title="Failed to publish scenario">
            {PublishingFailure}
          </Notice>
        )}
        {mayPublish && !isPublishing(scenario) && <Controls scenario={scenario} />}
      </Stack>
    </Panel>
  );
}
