import { Grid, Paper, Stack } from '@mantine/core';
import { READ_ONLY, type Scenario } from '../../../contract/exercises/scenarios/entities.ts';
import { Cover } from '../../ui/Cover.tsx';
import { Fact, Facts } from '../../ui/Facts.tsx';
import { TextLink } from '../../ui/links.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { useTemplateSystems } from '../events/TemplateField.tsx';
import { DIFFICULTY_LABELS, Takeaways, TYPE_LABELS } from './labels.tsx';

/** The settings of a scenario that nobody can change. */
export function PublicScenario({ scenario }: { scenario: Scenario }) {
  const { TemplateId: templateId, ParticipantSystemId: address, KeyTakeaways } = scenario;
  const system = useTemplateSystems(templateId)?.find(({ IpAddress }) => IpAddress === address);
  return (
    <Grid>
      <Grid.Col span={{ base: 12, md: 7 }}>
        <Stack>
          <Panel title="General">
            <Facts>
              <Fact label="Type">{TYPE_LABELS[scenario.ScenarioType]}</Fact>
              <Fact label="Difficulty">{DIFFICULTY_LABELS[scenario.Difficulty]}</Fact>
              <Fact label="Template">
                {templateId ? (
                  <TextLink to="/templates/$templateId" params={{ templateId }}>
                    {scenario.TemplateName}
                  </TextLink>
                ) : (
                  'None'
                )}
              </Fact>
              <Fact label="Participant system">
                {system ? `${system.Name} (${address})` : (address ?? 'Not chosen')}
              </Fact>
              <Fact label="Contains malware">{scenario.ContainsMalware ? 'Yes' : 'No'}</Fact>
            </Facts>
          </Panel>
          {KeyTakeaways && (
            <Panel title="Key takeaways">
              <Takeaways text={KeyTakeaways} />
            </Panel>
          )}
        </Stack>
      </Grid.Col>
      <Grid.Col span={{ base: 12, md: 5 }}>
        <Stack>
          <Paper radius="md" style={{ overflow: 'hidden' }}>
            <Cover src={scenario.Image} seed={scenario.ScenarioId} />
          </Paper>
          <Notice tone="neutral">{READ_ONLY}</Notice>
        </Stack>
      </Grid.Col>
    </Grid>
  );
}
