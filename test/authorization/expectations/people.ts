import * as operator from '../../../src/contract/installation/operator/endpoints.ts';
import { getStatus } from '../../../src/contract/installation/operator/status.ts';
import { exportAudit, listAudit } from '../../../src/contract/people/audit.ts';
import * as users from '../../../src/contract/people/users/endpoints.ts';
import * as permissions from '../../../src/contract/people/users/permissions.ts';
import { newId } from '../../../src/server/platform/ids.ts';
import { expectation, inRange, onRange, type Role, type World } from '../world.ts';

const none = () => ({});
const newAddress = () => `${newId('new')}@example.test`;

/** The outsider manages too, but only their own organisation. */
const managers = { allowed: ['outsider', 'manager', 'operator'] as Role[] };
const onMember = { allowed: 'manager' as Role, hiddenFrom: ['outsider'] as Role[] };
const operators = { allowed: 'operator' as Role };

const member = ({ people }: World) => ({ userId: people.noAccess.userId });
const organisation = ({ organisationId }: World) => ({ OrganisationId: organisationId });
const limitedInRange = async (world: World) => ({
  vpcId: (await world.range()).VpcId,
  userId: world.people.limited.userId,
  userIds: [world.people.limited.userId],
  permission: 'limited' as const,
});

export default [
  expectation(users.listUsers, { ...managers, input: none }),
  expectation(users.getUser, { ...onMember, input: member }),
  expectation(users.inviteUsers, { ...managers, input: () => ({ emails: [newAddress()] }), readOnly: true }),
  expectation(users.searchUsers, { ...managers, input: none }),
  expectation(users.addUsers, {
    ...managers,
    input: () => ({ userIds: ['directory:1'] }),
    passesWith: 'wrong_state',
  }),
  expectation(users.reinviteUser, { ...onMember, input: member, passesWith: 'wrong_state' }),
  expectation(users.updateUser, { ...onMember, input: member, readOnly: true }),
  expectation(users.removeUsers, { ...onMember, input: (world) => ({ userIds: [member(world).userId] }) }),
  expectation(users.resetUserPassword, { ...onMember, input: member, readOnly: true }),
  expectation(users.resetUserMfa, { ...onMember, input: member, readOnly: true }),

  expectation(permissions.listPermissions, { ...onRange('viewer'), input: inRange({}) }),
  expectation(permissions.searchCandidates, { ...onRange('editor'), input: inRange({}) }),
  expectation(permissions.addPermissions, { ...onRange('editor'), input: limitedInRange, readOnly: true }),
  expectation(permissions.updatePermission, { ...onRange('editor'), input: limitedInRange, readOnly: true }),
  expectation(permissions.removePermission, { ...onRange('editor'), input: limitedInRange, readOnly: true }),

  expectation(listAudit, { ...managers, input: none }),
  expectation(exportAudit, { ...managers, input: none }),

  expectation(operator.listOrganisations, { ...operators, input: none }),
  expectation(operator.getOrganisation, { ...operators, input: organisation }),
  expectation(operator.updateOrganisation, { ...operators, input: organisation }),
  expectation(operator.createOrganisation, {
    ...operators,
    input: () => ({ Name: 'New', product: 'pro' as const, LocalHost: true, email: newAddress() }),
  }),
  expectation(operator.inviteManager, {
    ...operators,
    input: (world) => ({ ...organisation(world), email: newAddress() }),
  }),
  expectation(getStatus, { ...operators, input: none }),
  expectation(operator.getInstallation, { ...operators, input: none }),
  expectation(operator.setOperator, {
    ...operators,
    input: ({ people }) => ({ email: people.manager.email, isOperator: true }),
  }),
  expectation(operator.setLocalPrices, { ...operators, input: () => ({ Prices: [] }) }),
  expectation(operator.setEgressAllowed, { ...operators, input: () => ({ Allowed: [] }) }),
];
