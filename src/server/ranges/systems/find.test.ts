import { expect, test } from 'vitest';
import { blankRange } from '../../../../test/support/ranges.ts';
import { type TestUser, useTestServer } from '../../../../test/support/server.ts';
import { findSystems } from '../../../contract/ranges/systems/endpoints.ts';

const server = useTestServer();

const found = async ({ call }: TestUser, search: string) =>
  (await call(findSystems, { search })).Systems.map(({ RangeName, Name }) => `${RangeName}/${Name}`);

test('systems are found by name and address, and only by those who may open them', async () => {
  const manager = await server.addUser({ isManager: true });
  const { organisationId } = manager;
  const { limited, viewer, member, stranger } = await server.addUsers({
    limited: { organisationId },
    viewer: { organisationId },
    member: { organisationId, isCreator: true },
    stranger: { isManager: true },
  });
  const red = await blankRange(manager.call, { Name: 'Red' });
  await red.add({ Name: 'web front', Attacker: true });
  await red.add({ Name: 'web back', SubnetId: red.back });
  await (await blankRange(manager.call, { Name: 'Blue' })).add({ Name: 'web front' });
  await server.services.db
    .insertInto('rangePermissions')
    .values([
      { rangeId: red.VpcId, userId: limited.userId, permission: 'limited' },
      { rangeId: red.VpcId, userId: viewer.userId, permission: 'view' },
    ])
    .execute();

  expect(await found(manager, 'WEB')).toEqual(['Blue/web front', 'Red/web front', 'Red/web back']);
  expect(await found(manager, 'red front')).toEqual(['Red/web front']);
  const { IpAddress } = (await red.read()).Systems.find(({ Name }) => Name === 'web back')!;
  expect(await found(manager, IpAddress)).toEqual(['Red/web back']);
  for (const search of ['', '%', 'red']) expect(await found(manager, search)).toEqual([]);

  expect(await found(viewer, 'web')).toEqual(['Red/web front', 'Red/web back']);
  expect(await found(limited, 'web')).toEqual(['Red/web front']);
  for (const user of [member, stranger]) expect(await found(user, 'web')).toEqual([]);
});
