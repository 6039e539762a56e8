import { expect, test } from 'vitest';
import { blankRange, finished, TWO_SUBNETS } from '../../../../test/support/ranges.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { getHosting } from '../../../contract/hosts/hosting.ts';
import * as api from '../../../contract/installation/operator/endpoints.ts';
import { getUserInfo } from '../../../contract/people/auth/endpoints.ts';
import { inviteUsers, listUsers, resetUserPassword } from '../../../contract/people/users/endpoints.ts';
import { listPermissions } from '../../../contract/people/users/permissions.ts';
import { launchRange, listRanges, setPower } from '../../../contract/ranges/lifecycle/endpoints.ts';
import { getImages } from '../../../contract/ranges/systems/endpoints.ts';

// The provider here is the fake one, so "on" opens nothing.
const server = useTestServer({ egress: 'on' });

const newOperator = () => server.addUser({ isManager: true, isOperator: true });

async function customer() {
  const [operator, manager] = [await newOperator(), await server.addUser({ isManager: true })];
  const set = (values: object) =>
    operator.call(api.updateOrganisation, { OrganisationId: manager.organisationId, ...values });
  return { operator, manager, set };
}

test('operators come and go, but never the last, and never with a secret that a manager may know', async () => {
  const operator = await newOperator();
  await expect(operator.call(api.setOperator, { ...operator, isOperator: false })).rejects.toThrow(
    'The last operator',
  );

  await operator.call(inviteUsers, { emails: ['pending@example.test'] });
  await expect(
    operator.call(api.setOperator, { email: 'pending@example.test', isOperator: true }),
  ).rejects.toThrow('must accept their invitation first');

  const heir = await server.addUser({ organisationId: operator.organisationId });
  await operator.call(resetUserPassword, heir);
  await operator.call(api.setOperator, { ...heir, isOperator: true });
  expect(await server.services.db.selectFrom('resetCodes').select('userId').execute()).toEqual([]);

  await heir.call(api.setOperator, { ...operator, isOperator: false });
  expect((await heir.call(api.getInstallation, {})).Operators).toMatchObject([{ email: heir.email }]);
  await expect(operator.call(api.getInstallation, {})).rejects.toMatchObject({ code: 'forbidden' });
});

test('a new organisation comes with an invited manager, or not at all', async () => {
  const { call, email: taken } = await newOperator();
  const school = { Name: 'School', product: 'pro', LocalHost: false } as const;
  await expect(call(api.createOrganisation, { ...school, email: taken })).rejects.toMatchObject({
    code: 'conflict',
  });
  const { OrganisationId, invite } = await call(api.createOrganisation, {
    ...school,
    email: 'head@school.test',
  });
  for (const search of ['school', 'Head@school.test'])
    expect((await call(api.listOrganisations, { search })).Organisations).toMatchObject([
      { ...school, UserCount: 1 },
    ]);

  const again = await call(api.inviteManager, { OrganisationId, email: invite.email });
  expect(again.userId).toBe(invite.userId);
  expect(again.temporaryPassword).not.toBe(invite.temporaryPassword);
});

test('features and limits reach the user info, and the limits hold', async () => {
  const { manager, set } = await customer();
  expect(await manager.call(getUserInfo, {})).toMatchObject({
    Features: { ansiblePlaybooks: true, suggestedLabs: false },
    Limits: { CertLimit: 4 },
  });
  await set({ ansiblePlaybooks: false, suggestedLabs: true, CertLimit: 9, RAM: 0.5 });
  expect(await manager.call(getUserInfo, {})).toMatchObject({
    Customer: { hasResourceLimits: true },
    Features: { ansiblePlaybooks: false, suggestedLabs: true },
    Limits: { CertLimit: 9 },
  });
  const range = await blankRange(manager.call);
  await expect(range.add()).rejects.toThrow('Exceeds Resource limits');
  await set({ RAM: null });
  await range.add();
});

test('the community product has nothing that concerns other users', async () => {
  const { manager, set } = await customer();
  const range = await blankRange(manager.call);
  expect((await range.read()).LaunchInfo.UserName).toBe(manager.userId);
  expect((await manager.call(getUserInfo, {})).Users).toEqual([
    { UserId: manager.userId, Email: manager.email },
  ]);

  await set({ product: 'community' });
  expect((await range.read()).LaunchInfo.UserName).toBeUndefined();
  expect((await manager.call(getUserInfo, {})).Users).toEqual([]);
  await expect(manager.call(listUsers, {})).rejects.toMatchObject({ code: 'forbidden' });
  await expect(manager.call(listPermissions, { vpcId: range.VpcId })).rejects.toMatchObject({
    code: 'forbidden',
  });
});

test('without the grant of this machine nothing starts on it, and what runs can be stopped', async () => {
  const { manager, set } = await customer();
  const { call } = manager;
  const range = await blankRange(call);
  await set({ LocalHost: false });

  expect((await call(listRanges, {})).AWS).toBe(false);
  expect((await call(getHosting, {})).Hosts).toMatchObject([
    { Ready: false, Checks: [{ Name: 'Permission' }] },
  ]);
  const refusal = 'may not run ranges on this machine';
  await expect(call(launchRange, { Name: 'More', Subnets: TWO_SUBNETS })).rejects.toThrow(refusal);
  await expect(range.add()).rejects.toThrow(refusal);
  await finished(call, call(setPower, { VpcId: range.VpcId, Power: 'off' }));
  await expect(call(setPower, { VpcId: range.VpcId, Power: 'on' })).rejects.toThrow(refusal);
});

test('local prices become the cost of every system, and survive a restart', async () => {
  const { call } = await newOperator();
  const range = await blankRange(call);
  await range.add({ DiskSize: 73 });
  const costs = async () => (await range.read()).Systems.map(({ Cost }) => Cost);
  expect(await costs()).toEqual([undefined, undefined]);

  await expect(call(api.setLocalPrices, { Prices: [{ TypeName: 'huge', Price: 1 }] })).rejects.toThrow(
    'no system type',
  );
  await call(api.setLocalPrices, { Prices: [{ TypeName: 'small', Price: 0.25 }] });
  await server.restart();
  expect((await call(getImages, {})).Pricing).toEqual({ small: 0.25 });
  expect(await costs()).toEqual([0, 0.26]);
});

test('the egress allow-list reaches ranges that are already running', async () => {
  const { call } = await newOperator();
  const { VpcId } = await blankRange(call);
  for (const bad of ['mirror.example.test', '0.0.0.0/0', '10.0.0.1; accept'])
    await expect(call(api.setEgressAllowed, { Allowed: [bad] })).rejects.toThrow(bad);

  await call(api.setEgressAllowed, { Allowed: ['192.168.7.9', '172.20.1.7/24', '172.20.1.0/24'] });
  await expect
    .poll(() => server.provider.ranges.get(VpcId)?.network?.egress?.allowed)
    .toEqual(['192.168.7.9/32', '172.20.1.0/24']);
});
