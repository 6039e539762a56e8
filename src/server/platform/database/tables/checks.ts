import type { Generated } from 'kysely';
import type { RunStatus } from '../../../../contract/injects/entities.ts';
import type { RoundOutcome } from '../../../../contract/scoring/entities.ts';

export interface CheckTables {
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
