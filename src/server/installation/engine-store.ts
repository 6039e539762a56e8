import { sql } from 'kysely';
import type { DesiredPlanting } from '../../engine/desired.ts';
import type { Store } from '../../engine/store.ts';
import {
  actionRecords,
  desiredActionsOf,
  type StoredAction,
  unfinishedActions,
} from '../exercises/injects/runs.ts';
import type { ExerciseServices } from '../exercises/services.ts';
import { DUE_PLANTINGS, plantingRecords } from '../exercises/team-ranges/planting.ts';
import { adoptDetails } from '../library/templates/versions.ts';
import type { Sources } from '../ranges/engine-store/load.ts';
import { egressPolicy } from '../ranges/engine-store/network.ts';
import { createRangeStore } from '../ranges/engine-store/store.ts';

type Needs = Pick<
  ExerciseServices,
  'config' | 'now' | 'db' | 'secrets' | 'changes' | 'jobs' | 'contests' | 'installation'
>;

export function createStore(needs: Needs): Store {
  const { db, now, secrets } = needs;
  const teamWork: Sources['teamWork'] = {
    column: () =>
      sql`json_build_object('plantings', ${DUE_PLANTINGS}, 'actions', ${unfinishedActions(db, now())})`,
    read(column, systems) {
      const { plantings, actions } = column as { plantings: DesiredPlanting[]; actions: StoredAction[] };
      return { plantings, actions: desiredActionsOf(secrets, actions, systems) };
    },
  };
  const egress = egressPolicy(needs.config, needs.installation);
  return {
    ...createRangeStore({ ...needs, egress, teamWork, onTemplateSaved: adoptDetails }),
    ...plantingRecords(needs),
    ...actionRecords(needs),
  };
}
