import type { ColumnType, Generated } from 'kysely';
import type { Decay, FlagKind, Hint } from '../../../../contract/exercises/flags/rules.ts';
import type { RunStatus } from '../../../../contract/exercises/injects/entities.ts';
import type { Pause, RoundOutcome, Score } from '../../../../contract/exercises/scoring/entities.ts';
import type { Json, OptionalJson } from '../database.ts';

export interface FlagRuleColumns {
  kind: Generated<FlagKind>;
  category: Generated<string>;
  description: Generated<string>;
  hidden: Generated<boolean>;
  ignoreCase: Generated<boolean>;
  regex: Generated<boolean>;
  requireAll: Generated<boolean>;
  hintCost: Generated<number>;
  furtherHints: OptionalJson<Hint[]>;
  prerequisites: Generated<string[]>;
  fileIds: Generated<string[]>;
  decay: ColumnType<Decay | null, string | null | undefined, string | null>;
  firstSolveBonus: Generated<number>;
}

export interface EventControlColumns {
  freezesAt: Date | null;
  pauses: OptionalJson<Pause[]>;
}

/** Where a flag stands with the teams that are not hidden. */
export interface Price {
  value: number;
  solveCount: number;
  firstTeamId?: string;
}

export interface StoredBoard {
  /** In rank order. */
  scores: Score[];
  prices: Record<string, Price>;
}

export interface ScoringTables {
  foundAnswers: {
    id: Generated<string>;
    teamId: string;
    flagId: string;
    userId: string | null;
    sealedAnswer: string;
    foundAt: Date;
  };
  revokedSubmissions: {
    /** As the log of submissions had it. */
    id: string;
    teamId: string;
    flagId: string | null;
    userId: string | null;
    result: 'revoked' | 'partial';
    submittedAt: Date;
    revokedBy: string | null;
    revokedAt: Date;
  };
  awards: { id: string; teamId: string; points: number; reason: string; awardedAt: Date };
  roundResults: {
    teamId: string;
    flagId: string;
    round: number;
    outcome: RoundOutcome;
    points: number;
    detail: Generated<string>;
    checkedAt: Date;
  };
  frozenBoards: { eventId: string; frozenAt: Date; board: Json<StoredBoard> };
  checkResults: { teamId: string; flagId: string; outcome: RoundOutcome; reason: string; checkedAt: Date };
  injects: {
    id: string;
    listId: string;
    position: number;
    name: string;
    minute: number | null;
    announcement: string;
    sealedAction: string | null;
    firedAt: Date | null;
  };
  injectRuns: {
    injectId: string;
    teamId: string;
    status: RunStatus;
    reason: Generated<string>;
    output: Generated<string>;
    playbookJobId: string | null;
    /** Where it last began, and on which disk. */
    address: string | null;
    systemId: string | null;
    diskGeneration: number | null;
    /** It had run before, on a disk that is gone. */
    again: Generated<boolean>;
    changedAt: Date;
  };
}
