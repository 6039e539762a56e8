import type { Db } from './database/database.ts';

const COLUMNS = ['localPrices', 'egressAllowed', 'paused'] as const;

/** What the operator set for the whole installation. It is kept in memory, since one server serves it. */
export async function loadInstallation(db: Db) {
  let settings = await db.selectFrom('installationSettings').select(COLUMNS).executeTakeFirstOrThrow();
  return {
    settings: () => settings,

    async change({ localPrices, ...plain }: Partial<typeof settings>) {
      settings = await db
        .updateTable('installationSettings')
        .set({ localPrices: localPrices && JSON.stringify(localPrices), ...plain })
        .returning(COLUMNS)
        .executeTakeFirstOrThrow();
    },
  };
}

export type Installation = Awaited<ReturnType<typeof loadInstallation>>;
