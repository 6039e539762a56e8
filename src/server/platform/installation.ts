import type { Provider } from '../../engine/provider.ts';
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

/** The local provider knows no prices. This is the same provider, with the operator's on its system types. */
export function withLocalPrices(provider: Provider, installation: Installation): Provider {
  if (provider.id !== 'local') return provider;
  return new Proxy(provider, {
    get(target, key) {
      if (key === 'types') {
        const { localPrices } = installation.settings();
        return target.types.map((type) => ({ ...type, Price: localPrices[type.Id] ?? type.Price }));
      }
      const value: unknown = Reflect.get(target, key);
      // Private fields cannot be reached through a proxy.
      return typeof value === 'function' ? (value.bind(target) as unknown) : value;
    },
  });
}
