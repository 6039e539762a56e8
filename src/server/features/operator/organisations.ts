import { sql } from 'kysely';
import { ApiError } from '../../../contract/errors.ts';
import type * as api from '../../../contract/operator/endpoints.ts';
import type { Db, Tx } from '../../platform/database/database.ts';
import { containing, pageOf } from '../../platform/database/paging.ts';
import { PUBLIC_ORGANISATION } from '../../platform/database/tables/scenarios.ts';
import type { Call } from '../../platform/http/routes.ts';
import { newId } from '../../platform/ids.ts';
import type { Services } from '../../platform/services.ts';
import { inviteAccounts, mailInvite, renewInvitation } from '../auth/invitations.ts';
import { assertOwnPlatform } from '../auth/parent-platform.ts';
import { storedBytesOf } from '../captures/storage.ts';
import { resourcesOf } from '../ranges/limits.ts';
import { MAILS_TO_ONE } from '../users/invite.ts';
import { membersOf, peopleChanged } from '../users/members.ts';

const organisationNotFound = () => new ApiError('not_found', 'could not find organisation');

const organisations = (db: Db) =>
  db
    .selectFrom('organisations')
    .where('id', '<>', PUBLIC_ORGANISATION)
    .selectAll()
    .select([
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
  LocalHost: row.localHost,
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
  const row = await organisations(db).where('id', '=', id).executeTakeFirst();
  if (!row) throw organisationNotFound();
  return row;
}

const managersOf = (db: Db, organisationId: string) =>
  membersOf(db, organisationId).select('isPending').where('isManager', '=', true);

export async function listOrganisations({ db }: Services, { input }: Call<typeof api.listOrganisations>) {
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
}

export async function getOrganisation({ db }: Services, { input }: Call<typeof api.getOrganisation>) {
  const row = await organisationNamed(db, input.OrganisationId);
  const { RAM, vCPU } = await resourcesOf(db, row.id);
  const Usage = { RAM: RAM.usage, vCPU: vCPU.usage, Storage: (await storedBytesOf(db, row.id)) / 1024 ** 3 };
  return { ...present(row), Usage, Managers: await managersOf(db, row.id).execute() };
}

async function invite(services: Services, tx: Tx, organisationId: string, email: string) {
  assertOwnPlatform(services.config);
  await services.limiter.spend(MAILS_TO_ONE, email);
  const known = await managersOf(tx, organisationId).where('email', '=', email).executeTakeFirst();
  if (known?.isPending) return renewInvitation(services, tx, known.userId);

  const invitation = { people: [{ email }], organisationId, isManager: true };
  const [made] = (await inviteAccounts(services, tx, invitation)).invites;
  if (!made) throw ApiError.onField('email', 'This address already has an account', 'conflict');
  return made;
}

export async function createOrganisation(
  services: Services,
  { actor, input }: Call<typeof api.createOrganisation>,
) {
  const id = newId('org');
  const made = await services.db.transaction().execute(async (tx) => {
    await tx
      .insertInto('organisations')
      .values({ id, name: input.Name, product: input.product, localHost: input.LocalHost })
      .execute();
    return invite(services, tx, id, input.email);
  });
  return { OrganisationId: id, invite: await mailInvite(services, made, actor.name) };
}

export async function inviteManager(services: Services, { actor, input }: Call<typeof api.inviteManager>) {
  const { id } = await organisationNamed(services.db, input.OrganisationId);
  const made = await services.db.transaction().execute((tx) => invite(services, tx, id, input.email));
  peopleChanged(services, id);
  return mailInvite(services, made, actor.name);
}

export async function updateOrganisation(services: Services, { input }: Call<typeof api.updateOrganisation>) {
  const { id } = await organisationNamed(services.db, input.OrganisationId);
  await services.db
    .updateTable('organisations')
    .set({
      // Keeps the statement whole when nothing else is given.
      id,
      name: input.Name,
      product: input.product,
      localHost: input.LocalHost,
      vmOnly: input.VmOnly,
      ansiblePlaybooks: input.ansiblePlaybooks,
      suggestedLabs: input.suggestedLabs,
      ramLimitGb: input.RAM,
      vcpuLimit: input.vCPU,
      storageLimitGb: input.Storage,
      certLimit: input.CertLimit,
    })
    .where('id', '=', id)
    .execute();
  services.authenticator.accessChanged();
  for (const topic of ['user', 'hosting', 'range'])
    services.changes.publish({ topic }, (actor) => actor.organisationId === id);
  return {};
}
