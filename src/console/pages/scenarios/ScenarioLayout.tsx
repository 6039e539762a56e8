import { Box } from '@mantine/core';
import { IconCalendarPlus, IconCopy } from '@tabler/icons-react';
import { Navigate, Outlet } from '@tanstack/react-router';
import { useUser } from '../../api/user.ts';
import { ExportBundleButton } from '../../exchange/bundles/ExportBundleButton.tsx';
import { ScenarioBadges, ScenariosCrumb } from '../../exercises/scenarios/labels.tsx';
import { MalwareNotice } from '../../exercises/scenarios/MalwareNotice.tsx';
import { isScenarioGone, useScenarioQuery } from '../../exercises/scenarios/queries.ts';
import { suggestsLabs } from '../../exercises/scenarios/suggests-labs.ts';
import { ButtonLink } from '../../ui/links.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { PageHeader } from '../../ui/PageHeader.tsx';
import { RoutedTabs, Tab } from '../../ui/RoutedTabs.tsx';

export function ScenarioLayout() {
  const { data: scenario, error } = useScenarioQuery();
  const user = useUser();
  if (isScenarioGone(error)) return <Navigate to="/scenarios" replace />;
  const params = { scenarioId: scenario.ScenarioId };
  const search = { scenario: scenario.ScenarioId };

  const actions = (
    <>
      <ExportBundleButton kind="scenario" id={scenario.ScenarioId} />
      <ButtonLink
        to="/scenarios/create"
        search={search}
        variant="default"
        leftSection={<IconCopy size={15} />}
      >
        Use as base
      </ButtonLink>
      <ButtonLink to="/events/a/create" search={search} leftSection={<IconCalendarPlus size={15} />}>
        Create event
      </ButtonLink>
    </>
  );
  return (
    <>
      <PageHeader
        parents={<ScenariosCrumb />}
        title={scenario.Name}
        badge={<ScenarioBadges scenario={scenario} />}
        description={scenario.Description}
        actions={actions}
      />
      {scenario.LaunchProblem && (
        <Box mb="md">
          <Notice tone="critical" title="Its ranges cannot be launched">
            {scenario.LaunchProblem}
          </Notice>
        </Box>
      )}
      <MalwareNotice scenario={scenario} />
      <RoutedTabs label="Scenario">
        <Tab to="/scenarios/$scenarioId/settings" params={params}>
          Settings
        </Tab>
        <Tab to="/scenarios/$scenarioId/docs/$" params={{ ...params, _splat: '' }}>
          Documents
        </Tab>
        <Tab to="/scenarios/$scenarioId/tasks" params={params}>
          Tasks
        </Tab>
        <Tab to="/scenarios/$scenarioId/injects" params={params}>
          Injects
        </Tab>
        {suggestsLabs(user) && (
          <Tab to="/scenarios/$scenarioId/suggested-content" params={params}>
            Suggested Content
          </Tab>
        )}
      </RoutedTabs>
      <Outlet key={scenario.ScenarioId} />
    </>
  );
}
