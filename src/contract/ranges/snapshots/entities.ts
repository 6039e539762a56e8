import { z } from 'zod';
import { epochMs, type Problem } from '../../fields.ts';
import { systemActionProblem, type SystemState } from '../systems/states.ts';

/** The id of the snapshot that every range and system has from its launch. */
export const ORIGINAL = 'original';

export const snapshot = z.object({
  SnapId: z.string().describe('`fsnap-…` for a whole range, `csnap-…` for one system, or `original`'),
  CustomerName: z.string(),
  CreateDate: epochMs,
  Pending: z.boolean(),
  Failure: z.string().optional().describe('Why it could not be taken'),
  Bytes: z.number().describe('The storage that it added'),
});
export type Snapshot = z.infer<typeof snapshot>;

/** `original` counts, and one that failed does not. */
export const fullSnapshotCount = (snapshots: Pick<Snapshot, 'SnapId' | 'Failure'>[]) =>
  snapshots.filter(({ SnapId, Failure }) => SnapId === ORIGINAL || !Failure).length;

export const snapshotLimitProblem = (count: number, limit: number): Problem =>
  count < limit ? undefined : `This range has reached its limit of ${limit} full snapshots. Delete one first`;

export function snapshotProblem({ Pending, Failure }: Pick<Snapshot, 'Pending' | 'Failure'>): Problem {
  if (Failure) return `This snapshot failed: ${Failure}`;
  return Pending ? 'This snapshot is still being taken' : undefined;
}

export function snapshotDeleteProblem({ SnapId, Pending }: Pick<Snapshot, 'SnapId' | 'Pending'>): Problem {
  return SnapId === ORIGINAL ? 'The original snapshot cannot be deleted' : snapshotProblem({ Pending });
}

/** A system in transition is waited for. One that failed, is going or is gone has no disk to save. */
export const captureProblem = (state: SystemState): Problem =>
  state === 'launch failed' || state === 'deleting' || state === 'terminated'
    ? systemActionProblem('change', state)
    : undefined;

/** A revert may well be what mends a system that no longer boots, or has lost its disk. */
export const revertProblem = (state: SystemState): Problem =>
  state === 'launch failed' || state === 'paused' || state === 'terminated'
    ? undefined
    : systemActionProblem('change', state);
