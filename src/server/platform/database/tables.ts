import type { AwsTables } from './tables/aws.ts';
import type { CaptureTables } from './tables/captures.ts';
import type { EventTables } from './tables/events.ts';
import type { PeopleTables } from './tables/people.ts';
import type { PlaybookTables } from './tables/playbooks.ts';
import type { RangePartTables } from './tables/range-parts.ts';
import type { RangeTables } from './tables/ranges.ts';
import type { ScenarioTables } from './tables/scenarios.ts';
import type { ScoringTables } from './tables/scoring.ts';

// prettier-ignore
export interface Tables extends
  AwsTables,
  CaptureTables,
  EventTables,
  PeopleTables,
  PlaybookTables,
  RangePartTables,
  RangeTables,
  ScenarioTables,
  ScoringTables {}
