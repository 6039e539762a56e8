import { Badge, Group, List } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import {
  type Difficulty,
  type ScenarioSummary,
  type ScenarioType,
  takeawayLines,
} from '../../../contract/exercises/scenarios/entities.ts';
import { StatusBadge } from '../../ui/StatusBadge.tsx';

export const TYPE_LABELS: Record<ScenarioType, string> = { offensive: 'Offensive', defensive: 'Defensive' };

export const DIFFICULTY_LABELS: Record<Difficulty, string> = {
  beginner: 'Beginner',
  intermediate: 'Intermediate',
  advanced: 'Advanced',
};

export const ScenariosCrumb = () => (
  <Link to="/scenarios" activeOptions={{ exact: true }}>
    Scenarios
  </Link>
);

export const ScenarioBadges = ({ scenario }: { scenario: ScenarioSummary }) => (
  <Group gap={6}>
    <Badge variant="default">{TYPE_LABELS[scenario.ScenarioType]}</Badge>
    <Badge variant="default">{DIFFICULTY_LABELS[scenario.Difficulty]}</Badge>
    {scenario.IsPublicScenario && <StatusBadge tone="info">Public</StatusBadge>}
    {scenario.ContainsMalware && <StatusBadge tone="critical">Contains malware</StatusBadge>}
  </Group>
);

export const Takeaways = ({ text, most }: { text: string; most?: number }) => (
  <List aria-label="Key takeaways" size="sm" spacing={4} style={{ overflowWrap: 'anywhere' }}>
    {[...new Set(takeawayLines(text))].slice(0, most).map((line) => (
      <List.Item key={line}>
        <bdi>{line}</bdi>
      </List.Item>
    ))}
  </List>
);
