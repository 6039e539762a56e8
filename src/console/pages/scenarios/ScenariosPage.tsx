import { Group, SimpleGrid, Text, Title } from '@mantine/core';
import { IconPlus, IconSwords } from '@tabler/icons-react';
import { useSuspenseQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import { type ScenarioSummary, takeawayLines } from '../../../contract/exercises/scenarios/entities.ts';
import { counted } from '../../../contract/text.ts';
import { ImportBundleButton } from '../../exchange/bundles/ImportBundleButton.tsx';
import { ScenarioBadges, Takeaways } from '../../exercises/scenarios/labels.tsx';
import { scenariosQuery } from '../../exercises/scenarios/queries.ts';
import { AddScenarioButton } from '../../library/range-files/AddScenarioButton.tsx';
import { Cover } from '../../ui/Cover.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { ButtonLink } from '../../ui/links.tsx';
import { pageOf, useList } from '../../ui/list.ts';
import { NoMatch } from '../../ui/NoMatch.tsx';
import { PageHeader } from '../../ui/PageHeader.tsx';
import { Pager } from '../../ui/Pager.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { SearchBox } from '../../ui/SearchBox.tsx';
import classes from '../../exercises/events/EventCards.module.css';

const TAKEAWAYS_ON_CARD = 3;

function ScenarioCard({ scenario }: { scenario: ScenarioSummary }) {
  const { ScenarioId: scenarioId, Name, KeyTakeaways, Status } = scenario;
  const more = takeawayLines(KeyTakeaways).length - TAKEAWAYS_ON_CARD;
  return (
    <article aria-label={Name} className={classes.card}>
      <Cover src={scenario.Image} seed={scenarioId} />
      <div className={classes.body}>
        <Group justify="space-between" gap={6} mb={2}>
          <Title order={2}>
            <Link to="/scenarios/$scenarioId" params={{ scenarioId }}>
              <bdi>{Name}</bdi>
            </Link>
          </Title>
          <ScenarioBadges scenario={scenario} />
        </Group>
        <Text c="dimmed" lineClamp={3} mb={6}>
          <bdi>{scenario.Description}</bdi>
        </Text>
        {KeyTakeaways && <Takeaways text={KeyTakeaways} most={TAKEAWAYS_ON_CARD} />}
        <Group justify="space-between" fz="xs" c="dimmed" mt="auto" pt="xs">
          <span>
            {counted(scenario.TaskCount, 'task')}, {counted(scenario.Points, 'point')}
            {more > 0 && `, ${counted(more, 'more takeaway')}`}
          </span>
          {!scenario.IsPublicScenario && Status === 'published' && <span>Published</span>}
        </Group>
      </div>
    </article>
  );
}

export function ScenariosPage() {
  const list = useList();
  const { Scenarios } = useSuspenseQuery(scenariosQuery).data;
  const { rows, paging } = pageOf(Scenarios, list, (each) => [
    each.Name,
    each.Description,
    each.ScenarioType,
    each.Difficulty,
  ]);

  const actions = (
    <>
      <SearchBox list={list} label="Search scenarios" />
      <AddScenarioButton />
      <ImportBundleButton />
      <ButtonLink to="/scenarios/create" leftSection={<IconPlus size={15} />}>
        Create new scenario
      </ButtonLink>
    </>
  );
  const empty = (
    <EmptyState icon={IconSwords} title="No scenarios yet">
      A scenario holds a template, a brief and tasks, ready to be run as an event again and again.
    </EmptyState>
  );
  return (
    <>
      <PageHeader title="Scenarios" actions={actions} />
      {paging.total === 0 && <Panel flush>{list.params.search ? <NoMatch list={list} /> : empty}</Panel>}
      <SimpleGrid minColWidth="min(22rem, 100%)" autoFlow="auto-fill">
        {rows.map((scenario) => (
          <ScenarioCard key={scenario.ScenarioId} scenario={scenario} />
        ))}
      </SimpleGrid>
      <Pager {...paging} />
    </>
  );
}
