// Which playbooks an organisation has, and who may read them.
import { ApiError } from '../../../contract/errors.ts';
import type { Playbook } from '../../../contract/ranges/playbooks/entities.ts';
import { type Actor, globalAbilitiesOf } from '../../platform/access/policy.ts';
import type { Db } from '../../platform/database/database.ts';
import type { LaunchPlaybook } from '../../platform/database/tables/playbooks.ts';

export const playbookNotFound = () => new ApiError('not_found', 'could not find playbook');

export async function playbooksOn(db: Db, organisationId: string) {
  const organisation = db
    .selectFrom('organisations')
    .select('ansiblePlaybooks')
    .where('id', '=', organisationId);
  return (await organisation.executeTakeFirst())?.ansiblePlaybooks === true;
}

export async function assertPlaybooksOn(db: Db, organisationId: string) {
  if (!(await playbooksOn(db, organisationId)))
    throw new ApiError('forbidden', 'Ansible playbooks are turned off for this organisation');
}

/** A playbook may give an exercise away, so the catalog is only for those who could run one. */
export async function assertMayReadCatalog(db: Db, actor: Actor) {
  await assertPlaybooksOn(db, actor.organisationId);
  if (globalAbilitiesOf(actor).canLaunchRanges) return;
  await db
    .selectFrom('rangePermissions')
    .select('rangeId')
    .where((grant) => grant.and({ userId: actor.userId, permission: 'edit' }))
    .limit(1)
    .executeTakeFirstOrThrow(() => new ApiError('forbidden', 'Playbooks are for those who can edit a range'));
}

/** The organisation's own come first. */
export const catalogOf = (db: Db, organisationId: string) =>
  db
    .selectFrom('playbooks')
    .innerJoin('playbookContents as content', 'content.id', 'playbooks.contentId')
    .selectAll('playbooks')
    .select('content.variables')
    .where((row) => row('organisationId', '=', organisationId).or('organisationId', 'is', null))
    .orderBy('organisationId')
    .orderBy((row) => row.fn('lower', ['name']));

type CatalogRow = Awaited<ReturnType<ReturnType<typeof catalogOf>['execute']>>[number];

export const presentPlaybook = (row: CatalogRow): Playbook => ({
  PlaybookId: row.id,
  Name: row.name,
  Description: row.description,
  BuiltIn: row.organisationId === null,
  Variables: row.variables,
  UpdatedAt: row.updatedAt.getTime(),
});

/** A playbook of the catalog as it is now, in the form that a job or a blueprint's system takes. */
export async function pinPlaybook(
  db: Db,
  organisationId: string,
  playbookId: string,
  sealedVariables?: string,
): Promise<LaunchPlaybook> {
  const { name, contentId } = await catalogOf(db, organisationId)
    .where('playbooks.id', '=', playbookId)
    .executeTakeFirstOrThrow(playbookNotFound);
  return { playbookId, name, contentId, sealedVariables };
}
