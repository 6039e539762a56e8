// What managers do to their organisation's catalog.
import { sql } from 'kysely';
import { ApiError } from '../../../contract/errors.ts';
import type * as api from '../../../contract/ranges/playbooks/endpoints.ts';
import { PLAYBOOK_LIMITS } from '../../../contract/ranges/playbooks/entities.ts';
import type { Actor } from '../../platform/access/policy.ts';
import type { Db, Tx } from '../../platform/database/database.ts';
import { inMemory } from '../../platform/files/text.ts';
import type { Call } from '../../platform/http/routes.ts';
import { newId } from '../../platform/ids.ts';
import { readUpload } from '../../platform/transfers/uploads.ts';
import { announceLibrary } from '../saved-disks/request.ts';
import type { Handler, RangeServices } from '../services.ts';
import { assertPlaybooksOn, catalogOf, playbookNotFound } from './catalog.ts';
import { storeContent } from './contents.ts';
import { readPlaybook } from './read-playbook.ts';

async function ownPlaybook(db: Db, { organisationId }: Actor, id: string) {
  const row = await catalogOf(db, organisationId)
    .where('playbooks.id', '=', id)
    .executeTakeFirstOrThrow(playbookNotFound);
  if (!row.organisationId) throw new ApiError('forbidden', 'A built-in playbook cannot be changed');
  return row;
}

async function entryOf(db: Db, actor: Actor, id: string | undefined) {
  if (!id) return undefined;
  const { contentId } = await ownPlaybook(db, actor, id);
  const content = db.selectFrom('playbookContents').select('entry').where('id', '=', contentId);
  return (await content.executeTakeFirstOrThrow()).entry;
}

/** The organisation's systems follow a new version. Snapshots and templates keep the one that they were made with. */
const updateLaunchLists = (tx: Tx, organisationId: string, playbookId: string, changes: object) =>
  sql`
    update systems set playbooks = (
      select jsonb_agg(case when item ->> 'playbookId' = ${playbookId} then item || ${JSON.stringify(changes)}::jsonb else item end order by place)
      from jsonb_array_elements(playbooks) with ordinality as items (item, place)
    )
    where playbooks @> ${JSON.stringify([{ playbookId }])}::jsonb
      and range_id in (select id from ranges where organisation_id = ${organisationId})
  `.execute(tx);

export async function uploadPlaybook(
  services: RangeServices,
  { actor, input, request }: Call<typeof api.uploadPlaybook>,
) {
  const { organisationId } = actor;
  await assertPlaybooksOn(services.db, organisationId);
  const upload = await readUpload(request, (content) => inMemory(content, PLAYBOOK_LIMITS.uploadBytes));
  const playbook = await readPlaybook(
    upload,
    input.Entry,
    await entryOf(services.db, actor, input.PlaybookId),
  );

  const saved = await services.db.transaction().execute(async (tx) => {
    await tx
      .selectFrom('organisations')
      .select('id')
      .where('id', '=', organisationId)
      .forNoKeyUpdate()
      .execute();
    const former = input.PlaybookId ? await ownPlaybook(tx, actor, input.PlaybookId) : undefined;
    const id = former?.id ?? newId('playbook');
    const name = input.Name ?? former?.name ?? playbook.name;
    if (!name) throw ApiError.onField('Name', 'Playbook must have a name');

    const others = (await catalogOf(tx, organisationId).execute()).filter((row) => row.id !== id);
    if (others.some((row) => row.name.toLowerCase() === name.toLowerCase()))
      throw ApiError.onField('Name', `There is already a playbook called ${name}`, 'conflict');
    if (others.filter((row) => row.organisationId).length >= PLAYBOOK_LIMITS.perOrganisation)
      throw new ApiError(
        'conflict',
        `An organisation can have at most ${PLAYBOOK_LIMITS.perOrganisation} playbooks`,
      );

    const description = input.Description ?? former?.description ?? playbook.description;
    const contentId = await storeContent(tx, playbook);
    const values = { name, description, contentId, updatedAt: services.now() };
    await tx
      .insertInto('playbooks')
      .values({ id, organisationId, ...values })
      .onConflict((conflict) => conflict.column('id').doUpdateSet(values))
      .execute();
    if (former) await updateLaunchLists(tx, organisationId, id, { name, contentId });
    return { PlaybookId: id, Name: name };
  });
  announceLibrary(services, actor);
  return { result: 'success', ...saved };
}

export const deletePlaybook: Handler<typeof api.deletePlaybook> = async (services, { actor, input }) => {
  await assertPlaybooksOn(services.db, actor.organisationId);
  const { id } = await ownPlaybook(services.db, actor, input.id);
  await services.db.deleteFrom('playbooks').where('id', '=', id).execute();
  announceLibrary(services, actor);
};
