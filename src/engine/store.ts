import type { Progress } from '../contract/ranges/operations/entities.ts';
import type { ScriptResult } from '../contract/ranges/systems/entities.ts';
import type { SystemState } from '../contract/ranges/systems/states.ts';
import type {
  DesiredAction,
  DesiredCapture,
  DesiredPlanting,
  DesiredPlaybookJob,
  DesiredRange,
  DesiredSystem,
} from './desired.ts';
import type { Seed } from './plant.ts';
import type { PlaybookOrder } from './playbook-job.ts';

export interface StageRecord {
  update(log: string): Promise<void>;
  end(status: Progress, log: string): Promise<void>;
}

export interface PlantingOutcome {
  operationId: string;
  output: string;
  failure?: string;
}

export interface ActionOutcome {
  status: 'waiting' | 'done' | 'failed';
  reason?: string;
  output?: string;
}

/** The engine's view of the database. A write about a subject is dropped if its revision has moved on. */
export interface Store {
  rangeIds(): Promise<string[]>;
  /** Those with an operation that has not ended. */
  busyRangeIds(): Promise<string[]>;
  load(rangeId: string): Promise<DesiredRange | undefined>;

  settleRange(range: DesiredRange): Promise<void>;
  /** Also fails the range's open operations, none of which can go on. */
  failRange(range: DesiredRange, cause: string): Promise<void>;
  forgetRange(range: DesiredRange): Promise<void>;
  recordVpn(range: DesiredRange, failure?: string): Promise<void>;

  showSystem(system: DesiredSystem, state: SystemState): Promise<void>;
  settleSystem(system: DesiredSystem, state: SystemState, failure?: string): Promise<void>;
  /** Opens an operation to start a system that stopped unasked. */
  recoverSystem(system: DesiredSystem, fell: boolean): Promise<void>;
  /** Makes "off" the wanted state of a system that was powered off from inside. */
  acceptPowerOff(system: DesiredSystem): Promise<void>;
  /** Makes "off" the wanted state of a system whose instance was terminated by someone else, and says so. */
  acceptTermination(system: DesiredSystem): Promise<void>;
  /** Gives a system whose resize has failed its former size, and starts over. False if there is nothing to undo. */
  undoResize(system: DesiredSystem, cause: string, options: { diskUnchanged: boolean }): Promise<boolean>;
  /** Gives the reason instead, if the image does not fit the organisation's storage limit. */
  recordPull(diskId: string, bytes: number): Promise<string | undefined>;
  /** Shows a system as unreachable, and fails the operation that booted it. */
  recordSilence(system: DesiredSystem): Promise<void>;
  recordAnswer(system: DesiredSystem): Promise<void>;
  recordHostKey(system: DesiredSystem, hostPublicKey: string): Promise<void>;
  forgetSystem(system: DesiredSystem): Promise<void>;
  recordScript(system: DesiredSystem, status: ScriptResult, output?: string): Promise<void>;

  /** Nothing if the flag or the team has gone meanwhile. The team can score with the value from here on. */
  seedOf(system: DesiredSystem, planting: DesiredPlanting): Promise<Seed | undefined>;
  recordPlanting(system: DesiredSystem, planting: DesiredPlanting, outcome: PlantingOutcome): Promise<void>;

  /** Marks it as begun, before anything runs. A playbook becomes one of the system's jobs. */
  beginAction(system: DesiredSystem, action: DesiredAction): Promise<void>;
  /** Without an outcome, it has that of its playbook's job. */
  recordAction(system: DesiredSystem, action: DesiredAction, outcome?: ActionOutcome): Promise<void>;

  /** Nothing if the job was cancelled meanwhile. */
  beginPlaybook(
    system: DesiredSystem,
    job: DesiredPlaybookJob,
  ): Promise<{ order: PlaybookOrder; output: StageRecord } | undefined>;
  endPlaybook(system: DesiredSystem, job: DesiredPlaybookJob, failure: string | undefined): Promise<void>;

  beginCapture(range: DesiredRange, capture: DesiredCapture): Promise<void>;
  /** Fails it after all if the disks do not fit the organisation's storage limit. */
  finishCapture(
    range: DesiredRange,
    capture: DesiredCapture,
    saved: { diskId: string; bytes: number }[],
  ): Promise<void>;
  /** Its systems carry on as they were. */
  failCapture(range: DesiredRange, capture: DesiredCapture, cause: string): Promise<void>;

  beginStage(
    where: { rangeId: string; operationId: string; systemId?: string },
    name: string,
  ): Promise<StageRecord>;
  finishOperation(rangeId: string, operationId: string): Promise<void>;
}
