// The parent platform's users, read over SCIM 2.0 (RFC 7644). Call these outside a transaction: they wait on the network.
import pLimit from 'p-limit';
import { z } from 'zod';
import { ApiError } from '../../../contract/errors.ts';
import { email } from '../../../contract/people/auth/endpoints.ts';
import type { PlatformServices } from '../../platform/services.ts';
import { askParent, displayName, parentUnavailable } from './parent-platform.ts';

/** `insertAccounts` takes these as they are. */
export interface DirectoryUser {
  directoryId: string;
  name: string;
  email: string;
}

const MAX_RESULTS = 25;

const text = z.string().nullish();

const scimUser = z.object({
  id: z.string(),
  userName: text,
  displayName: text,
  name: z.object({ formatted: text, givenName: text, familyName: text }).nullish(),
  emails: z.array(z.object({ value: text, primary: z.boolean().nullish() })).nullish(),
  active: z.boolean().nullish(),
  groups: z.array(z.object({ value: text, display: text })).nullish(),
});

const scimList = z.object({ Resources: z.array(scimUser).nullish() });

/** Leaves out whoever is switched off or has no address. */
function usable(user: z.infer<typeof scimUser> | undefined): DirectoryUser[] {
  if (!user || user.active === false) return [];
  const listed = user.emails?.find(({ primary }) => primary) ?? user.emails?.[0];
  const address = email.safeParse(listed?.value ?? user.userName).data;
  if (!address) return [];
  const parts = [user.name?.givenName, user.name?.familyName].join(' ');
  const name = displayName(user.displayName || user.name?.formatted || parts) ?? address;
  return [{ directoryId: user.id, name, email: address }];
}

function usersUrl({ config }: PlatformServices, path = '') {
  if (!config.scimUrl) {
    throw new ApiError('wrong_state', 'User search is not set up. The operator must set TILTYARD_SCIM_URL.');
  }
  return new URL(`${config.scimUrl.replace(/\/+$/, '')}/Users${path}`);
}

async function usersMatching(
  services: PlatformServices,
  attributes: string[],
  operator: 'co' | 'eq',
  term: string,
) {
  // A filter's values are JSON strings, so nothing typed can become part of the filter.
  const filter = attributes
    .map((attribute) => `${attribute} ${operator} ${JSON.stringify(term)}`)
    .join(' or ');
  const url = usersUrl(services, `?count=${MAX_RESULTS}&filter=${encodeURIComponent(filter)}`);
  const list = await askParent(services, url, scimList);
  if (!list) throw parentUnavailable();
  return list.Resources ?? [];
}

const userWithId = (services: PlatformServices, id: string) =>
  askParent(services, usersUrl(services, `/${encodeURIComponent(id)}`), scimUser);

export async function searchDirectory(services: PlatformServices, term: string) {
  const found = await usersMatching(services, ['displayName', 'userName', 'emails.value'], 'co', term);
  return found.flatMap(usable).slice(0, MAX_RESULTS);
}

/** The users that a search gave these ids for. Ids that the directory does not know are left out. */
export async function findInDirectory(services: PlatformServices, directoryIds: string[]) {
  const ids = new Set(directoryIds.filter((id) => !/^\.*$/.test(id)));
  const limit = pLimit(8);
  const users = await Promise.all([...ids].map((id) => limit(userWithId, services, id)));
  return users.flatMap(usable);
}

/** An account's entry, if it is active. Once its id is known only that counts, since an address can be reused. */
export async function findListing(
  services: PlatformServices,
  account: { directoryId: string | null; email: string },
) {
  const user = account.directoryId
    ? await userWithId(services, account.directoryId)
    : (await usersMatching(services, ['userName', 'emails.value'], 'eq', account.email)).find(
        (each) => usable(each)[0]?.email === account.email,
      );
  if (!user || user.active === false) return undefined;
  return {
    directoryId: user.id,
    groups: user.groups?.flatMap(({ value, display }) => [value, display]) ?? [],
  };
}
