import { ORIGINAL } from '../../../contract/ranges/snapshots/entities.ts';
import type { System } from '../../../contract/ranges/systems/entities.ts';

/** The snapshots that go with a system. A full snapshot belongs to the range, and keeps its copy. */
export const ownSnapshotsOf = ({ Snapshots = [] }: System) =>
  Snapshots.filter(({ SnapId }) => SnapId !== ORIGINAL);

/** For a list that covers several systems. */
export const snapshotNamesOf = (systems: System[]) =>
  systems.flatMap((system) =>
    ownSnapshotsOf(system).map(({ CustomerName }) => `${CustomerName} (${system.Name})`),
  );
