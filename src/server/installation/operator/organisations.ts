import { sql } from 'kysely';
import { ApiError } from '../../../contract/errors.ts';
import { DEFAULT_HOST } from '../../../contract/hosts/hosting.ts';
import type * as api from '../../../contract/installation/operator/endpoints.ts';
import { GIGABYTE } from '../../../contract/units.ts';
import type { ExerciseServices, Handler } from '../../exercises/services.ts';
import { GRANTED_HOSTS, grantHosts } from '../../hosts/registry/grants.ts';
import { inviteAccounts, mailInvite, renewInvitation } from '../../people/auth/invitations.ts';
import {
  changeOrganisation,
  insertOrganisation,
  organisationNotFound,
} from '../../people/auth/organisations.ts';
import { assertOwnPlatform } from '../../people/auth/parent-platform.ts';
import { MAILS_TO_ONE } from '../../people/users/invite.ts';
import { membersOf, peopleChanged } from '../../people/users/members.ts';
import type { Db, Tx } from '../../platform/database/database.ts';
import { containing, pageOf } from '../../platform/database/paging.ts';
import { PUBLIC_ORGANISATION } from '../../platform/database/tables/scenarios.ts';
import { resourcesOf } from '../../ranges/model/limits.ts';
import { storedBytesOf } from '../../ranges/saved-disks/storage.ts';

const organisations = (db: Db) =>
  db
    .selectFrom('organisations')
    .where('id', '<>', PUBLIC_ORGANISATION)
    .selectAll()
    .select([
      GRANTED_HOSTS,
      sql<number>`(select count(*)::int from memberships where organisation_id = organisations.id)`.as(
        'users',
      ),
      sql<number>`(
        select count(*)::int from ranges where organisation_id = organisations.id and deletion is null
      )`.as('ranges'),
    ]);

type Row = Awaited<ReturnType<ReturnType<typeof organisations>['executeTakeFirstOrThrow']>>;

const present = (row: Row): api.Organisation => ({
  OrganisationId: row.id,
  Name: row.name,
  product: row.product,
  Hosts: row.hostIds,
  LocalHost: row.hostIds.includes(DEFAULT_HOST),
  VmOnly: row.vmOnly,
  ansiblePlaybooks: row.ansiblePlaybooks,
  suggestedLabs: row.suggestedLabs,
  RAM: row.ramLimitGb,
  vCPU: row.vcpuLimit,
  Storage: row.storageLimitGb,
  CertLimit: row.certLimit,
  UserCount: row.users,
  RangeCount: row.ranges,
});

async function organisationNamed(db: Db, id: string) {
  return organisations(db).where('id', '=', id).executeTakeFirstOrThrow(organisationNotFound);
}

const managersOf = (db: Db, organisationId: string) =>
  membersOf(db, organisationId).select('isPending').where('isManager', '=', true);

export const listOrganisations: Handler<typeof api.listOrganisations> = async ({ db }, { input }) => {
  const ofMember = db
    .selectFrom('memberships')
    .innerJoin('users', 'users.id', 'memberships.userId')
    .select('organisationId')
    .where('email', '=', input.search.toLowerCase());
  const matching = organisations(db)
    .where((each) => each.or([each('name', 'ilike', containing(input.search)), each('id', 'in', ofMember)]))
    .orderBy(sql`lower(name)`)
    .orderBy('id');
  const { rows, pagination } = await pageOf(matching, input);
  return { Organisations: rows.map(present), pagination };
};

export const getOrganisation: Handler<typeof api.getOrganisation> = async ({ db }, { input }) => {
  const row = await organisationNamed(db, input.OrganisationId);
  const { RAM, vCPU } = await resourcesOf(db, row.id);
  const Usage = { RAM: RAM.usage, vCPU: vCPU.usage, Storage: (await storedBytesOf(db, row.id)) / GIGABYTE };
  return { ...present(row), Usage, Managers: await managersOf(db, row.id).execute() };
};

async function invite(services: ExerciseServices, tx: Tx, organisationId: string, email: string) {
  assertOwnPlatform(services.config);
  await services.limiter.spend(MAILS_TO_ONE, email);
  const known = await managersOf(tx, organisationId).where('email', '=', email).executeTakeFirst();
  if (known?.isPending) return renewInvitation(services, tx, known.userId);

  const invitation = { people: [{ email }], organisationId, isManager: true };
  const [made] = (await inviteAccounts(services, tx, invitation)).invites;
  if (!made) throw ApiError.onField('email', 'This address already has an account', 'conflict');
  return made;
}

export const createOrganisation: Handler<typeof api.createOrganisation> = async (
  services,
  { actor, input },
) => {
  const { OrganisationId, made } = await services.db.transaction().execute(async (tx) => {
    const id = await insertOrganisation(tx, { name: input.Name, product: input.product });
    await grantHosts(tx, id, input);
    return { OrganisationId: id, made: await invite(services, tx, id, input.email) };
  });
  return { OrganisationId, invite: await mailInvite(services, made, actor.name) };
};

export const inviteManager: Handler<typeof api.inviteManager> = async (services, { actor, input }) => {
  const { id } = await organisationNamed(services.db, input.OrganisationId);
  const made = await services.db.transaction().execute((tx) => invite(services, tx, id, input.email));
  peopleChanged(services, id);
  return mailInvite(services, made, actor.name);
};

export const updateOrganisation: Handler<typeof api.updateOrganisation> = async (services, { input }) => {
  const { id } = await organisationNamed(services.db, input.OrganisationId);
  await services.db.transaction().execute(async (tx) => {
    await changeOrganisation(tx, id, {
      name: input.Name,
      product: input.product,
      vmOnly: input.VmOnly,
      ansiblePlaybooks: input.ansiblePlaybooks,
      suggestedLabs: input.suggestedLabs,
      ramLimitGb: input.RAM,
      vcpuLimit: input.vCPU,
      storageLimitGb: input.Storage,
      certLimit: input.CertLimit,
    });
    await grantHosts(tx, id, input);
  });
  services.authenticator.accessChanged();
  for (const topic of ['user', 'hosting', 'range'])
    services.changes.publish({ topic }, (actor) => actor.organisationId === id);
};
