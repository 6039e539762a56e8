import { isIP } from 'node:net';
import { ApiError } from '../../../contract/errors.ts';
import type { Image } from '../../../contract/ranges/systems/entities.ts';
import { type Actor, manages } from '../../platform/access/policy.ts';
import type { Db, Tx } from '../../platform/database/database.ts';
import type { StoredApp } from '../../platform/database/tables/range-parts.ts';
import { appsOf, describeApp, insertApps, serverOf } from '../model/apps.ts';
import type { RangeChange } from '../model/intent.ts';

export const CUSTOM_IMAGE_PREFIX = 'cimg';

export const mayDeleteImage = (actor: Actor, image: { createdBy: string | null }) =>
  manages(actor) || image.createdBy === actor.userId;

const noSuchImage = () => ApiError.onField('ImageId', 'Your organisation has no such image');

const imagesOf = (db: Db, actor: Actor, host: string) =>
  db
    .selectFrom('customImages')
    .innerJoin('captures', 'captures.id', 'customImages.captureId')
    .selectAll('customImages')
    .select(['status', 'failure'])
    .where('customImages.organisationId', '=', actor.organisationId)
    .where('host', '=', host);

export async function customImagesOf(db: Db, actor: Actor, host: string): Promise<Image[]> {
  const rows = await imagesOf(db, actor, host).orderBy('name').execute();
  return rows.map((row) => ({
    Id: row.id,
    Name: row.name,
    OS: row.system.os,
    Category: 'Custom',
    Kind: row.system.kind ?? 'container',
    Description: row.description,
    DiskSize: row.system.diskGb,
    Pending: row.status === 'pending',
    Progress: row.status === 'pending' ? 'Saving the disk' : undefined,
    Failure: row.failure ?? undefined,
    Custom: { canDelete: mayDeleteImage(actor, row) },
  }));
}

/** What a system added from a custom image starts with. Nothing when the id is not of one. */
export async function customImageSource(db: Db, actor: Actor, host: string, id: string) {
  if (!id.startsWith(`${CUSTOM_IMAGE_PREFIX}-`)) return undefined;
  const image = await imagesOf(db, actor, host)
    .where('customImages.id', '=', id)
    .executeTakeFirstOrThrow(noSuchImage);
  if (image.status !== 'ready') {
    const problem = image.failure ? `This image failed: ${image.failure}` : 'This image is still being saved';
    throw ApiError.onField('ImageId', problem, 'wrong_state');
  }
  const { kind, imageId, os, savedDiskId, kernelAccess, credentials, diskGb } = image.system;
  return {
    leastGb: diskGb,
    columns: { kind, imageId, os, savedDiskId, kernelAccess, credentials },
    apps: image.apps,
    /** The image may have been deleted since. If not, it and its disk now stay until the system names that. */
    async store(tx: Tx) {
      const held = tx.selectFrom('customImages').select('id').where('id', '=', id).forKeyShare();
      if (!(await held.executeTakeFirst())) throw noSuchImage();
    },
  };
}

// The apps that travel with a custom image.
export async function appsForImage({ tx, range, systems }: RangeChange, systemId: string, ids: string[]) {
  const all = await appsOf(tx, range.id);
  return [...new Set(ids)].map((id) => {
    const app = all.find((each) => each.id === id);
    if (!app) throw ApiError.onField('AppIds', 'This range has no such app');
    const server = serverOf({ domain: range.domain, systems }, app.url)?.system;
    if (server && server.id !== systemId)
      throw ApiError.onField('AppIds', `${app.name} is served by ${server.name}, not by this system`);
    return describeApp(app);
  });
}

/** Points an image's apps at a system made from it, each by the kind of name that it had. */
export async function insertAppsOfImage(
  { tx, range }: RangeChange,
  apps: StoredApp[],
  system: { hostname: string; address: string },
) {
  const moved = apps.map((app) => {
    const url = new URL(app.url);
    if (isIP(url.hostname)) url.hostname = system.address;
    else if (url.hostname.includes('.') && range.domain) url.hostname = `${system.hostname}.${range.domain}`;
    // A hostname of digits alone would be read as an address.
    else url.hostname = /^(\d+|0x[\da-f]*)$/i.test(system.hostname) ? system.address : system.hostname;
    return { ...app, url: url.href };
  });
  await insertApps(tx, range.id, moved);
}
