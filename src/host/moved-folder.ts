// What an installation has running is named after its data folder, so a move of the folder leaves that behind.
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { labelOf } from './protocol.ts';
import { readRecord, storeRecord } from './records.ts';

interface Whereabouts {
  data: string;
  label: string;
}

const recordIn = (state: string) => join(state, 'whereabouts.json');

/** The label that the folder had before it was moved. A copy has none, since its original is still in place. */
export function formerLabel(data: string, state: string) {
  const last = readRecord<Whereabouts>(recordIn(state));
  if (!last || last.label === labelOf(data)) return undefined;
  const isCopy = existsSync(join(last.data, 'host')) && labelOf(last.data) === last.label;
  return isCopy ? undefined : last.label;
}

export const noteWhereabouts = (data: string, state: string) =>
  storeRecord(recordIn(state), { data: realpathSync(data), label: labelOf(data) } satisfies Whereabouts);
