import type { Generated, GeneratedAlways } from 'kysely';
import type { JobStatus, Playbook } from '../../../../contract/ranges/playbooks/entities.ts';
import type { Json } from '../database.ts';

/** What a system runs at launch. It needs no catalog, so it outlives its entry there and crosses organisations. */
export interface LaunchPlaybook {
  playbookId: string;
  name: string;
  contentId: string;
  sealedVariables?: string;
}

export interface PlaybookTables {
  playbookContents: {
    id: string;
    entry: string;
    variables: Json<Playbook['Variables']>;
    /** A tar.gz of our own making, with plain paths and nothing but files. */
    archive: Buffer;
    storedAt: Generated<Date>;
  };
  playbooks: {
    id: string;
    organisationId: string | null;
    name: string;
    description: string;
    contentId: string;
    updatedAt: Generated<Date>;
  };
  playbookJobs: {
    id: string;
    position: GeneratedAlways<string>;
    systemId: string;
    playbookId: string;
    name: string;
    contentId: string;
    sealedVariables: string;
    timeLimitSeconds: number;
    atLaunch: Generated<boolean>;
    retried: Generated<boolean>;
    status: Generated<JobStatus>;
    failure: string | null;
    output: Generated<string>;
    startedBy: string | null;
    createdAt: Generated<Date>;
    startedAt: Date | null;
    endedAt: Date | null;
    /** To the engine: it is unfinished, or it failed a launch that has not been retried. */
    matters: GeneratedAlways<boolean>;
  };
}
