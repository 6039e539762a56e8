// Under a parent platform people are picked from its directory, and get an account here when first added.
import { ApiError } from '../../../contract/errors.ts';
import type * as api from '../../../contract/people/users/endpoints.ts';
import type { Person } from '../../../contract/people/users/entities.ts';
import { anyOf, type Db, type Tx } from '../../platform/database/database.ts';
import type { Handler } from '../../platform/http/routes.ts';
import type { PlatformServices } from '../../platform/services.ts';
import { insertAccounts } from '../auth/accounts.ts';
import { type DirectoryUser, findInDirectory, searchDirectory } from '../auth/directory.ts';
import { hasParentPlatform } from '../auth/parent-platform.ts';
import { grantRanges } from './grants.ts';
import { lockMembers, membersOf, peopleChanged, userNotFound } from './members.ts';

export const SEARCH_RESULTS = 20;

/** Starts the `userId` of someone who is in the directory and has no account here yet. */
const NEWCOMER = 'directory:';

async function asPeople(db: Db, organisationId: string, listed: DirectoryUser[]): Promise<Person[]> {
  const members = await membersOf(db, organisationId)
    .select('directoryId')
    .where((user) =>
      user.or([
        user('directoryId', '=', anyOf(listed.map(({ directoryId }) => directoryId))),
        user('email', '=', anyOf(listed.map(({ email }) => email))),
      ]),
    )
    .execute();
  return listed.map(({ directoryId, name, email }) => {
    const member =
      members.find((each) => each.directoryId === directoryId) ??
      members.find((each) => each.email === email);
    return { userId: member?.userId ?? NEWCOMER + directoryId, name, email };
  });
}

/** The organisation's members, or under a parent platform its directory. */
export async function searchPeople(services: PlatformServices, organisationId: string, search: string) {
  if (!hasParentPlatform(services.config))
    return membersOf(services.db, organisationId, search).limit(SEARCH_RESULTS).execute();
  return search ? asPeople(services.db, organisationId, await searchDirectory(services, search)) : [];
}

interface Chosen {
  memberIds: string[];
  newcomers: DirectoryUser[];
}

/** Takes ids that {@link searchPeople} gave. It asks the parent platform, so call it before the transaction. */
export async function lookUpChosen(services: PlatformServices, userIds: string[]): Promise<Chosen> {
  const isNew = (id: string) => hasParentPlatform(services.config) && id.startsWith(NEWCOMER);
  const directoryIds = new Set(userIds.filter(isNew).map((id) => id.slice(NEWCOMER.length)));
  const newcomers = await findInDirectory(services, [...directoryIds]);
  if (newcomers.length < directoryIds.size) throw userNotFound();
  return { memberIds: userIds.filter((id) => !isNew(id)), newcomers };
}

/** Makes members of the newcomers, and gives everyone's real id. */
export async function enrolChosen(tx: Tx, organisationId: string, { memberIds, newcomers }: Chosen) {
  await insertAccounts(tx, newcomers, { organisationId });
  const enrolled = await asPeople(tx, organisationId, newcomers);
  const userIds = [...memberIds, ...enrolled.map(({ userId }) => userId)];
  await lockMembers(tx, organisationId, userIds);
  return userIds;
}

export const addUsers: Handler<typeof api.addUsers> = async (services, { actor, input }) => {
  if (!hasParentPlatform(services.config))
    throw new ApiError('wrong_state', 'This installation has no parent platform. Invite users by email.');
  const { organisationId } = actor;
  const { memberIds, newcomers } = await lookUpChosen(services, input.userIds);

  const added = await services.db.transaction().execute(async (tx) => {
    const created = await insertAccounts(tx, newcomers, { organisationId, isCreator: input.creator });
    const userIds = created.map(({ userId }) => userId);
    await grantRanges(tx, organisationId, userIds, input.ranges);
    return new Set(created.map(({ email }) => email));
  });
  peopleChanged(services, organisationId);
  const taken = newcomers.filter(({ email }) => !added.has(email));
  return { skippedUsers: [...memberIds, ...taken.map(({ directoryId }) => NEWCOMER + directoryId)] };
};
