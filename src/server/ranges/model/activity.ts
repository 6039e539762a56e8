// What counts as using a range. Auto-off counts from the last of it.
import { sql } from 'kysely';
import { MINUTE_MS } from '../../../contract/units.ts';
import { anyOf, type Db } from '../../platform/database/database.ts';
import type { RangeRow, SystemRow } from '../../platform/database/tables/ranges.ts';
import type { RangeServices } from '../services.ts';

export async function noteActivity(db: Db, rangeIds: string[], at: Date) {
  await db
    .updateTable('ranges')
    .set({ activeAt: sql<Date>`greatest(active_at, ${at})` })
    .where('id', '=', anyOf(rangeIds))
    .execute();
}

/** Connections end with the process that carries them, and one server serves an installation. */
const holds = new Set<{ rangeId: string }>();

export const heldRangeIds = () => [...holds].map(({ rangeId }) => rangeId);

/** Keeps a range on for as long as something is connected to it. Call the result when that ends. */
export function holdRangeOn({ db, now, log }: RangeServices, rangeId: string) {
  const hold = { rangeId };
  holds.add(hold);
  return () =>
    void noteActivity(db, [rangeId], now())
      .catch((error: unknown) => log.warn({ err: error, rangeId }, 'Could not note activity'))
      .finally(() => holds.delete(hold));
}

/** The minutes until auto-off. Nothing when it is disabled, the range is off, or its event is not over. */
export function minutesLeft(range: RangeRow, systems: Pick<SystemRow, 'power'>[], now: Date) {
  if (range.autoOffHours === 0 || systems.every(({ power }) => power === 'off')) return undefined;
  if (range.eventEndsAt && now <= range.eventEndsAt) return undefined;
  const inUseUntil = Math.max(range.activeAt.getTime(), range.eventEndsAt?.getTime() ?? 0);
  const idleMs = heldRangeIds().includes(range.id) ? 0 : now.getTime() - inUseUntil;
  return Math.max(0, range.autoOffHours * 60 - Math.floor(Math.max(0, idleMs) / MINUTE_MS));
}
