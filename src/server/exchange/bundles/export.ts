import { Readable } from 'node:stream';
import { create as contentDisposition } from 'content-disposition';
import type { FastifyReply } from 'fastify';
import { ZipFile } from 'yazl';
import { toRequest } from '../../../contract/endpoint.ts';
import { ApiError } from '../../../contract/errors.ts';
import * as api from '../../../contract/exchange/bundles/endpoints.ts';
import { safeFileName } from '../../../contract/ranges/documents/file-names.ts';
import { version } from '../../../os/package-root.ts';
import type { ExerciseServices } from '../../exercises/services.ts';
import { guard } from '../../platform/access/guards.ts';
import type { Actor } from '../../platform/access/policy.ts';
import { canEditTemplate } from '../../platform/access/template-access.ts';
import { selectRow } from '../../platform/database/database.ts';
import { PUBLIC_ORGANISATION } from '../../platform/database/tables/scenarios.ts';
import { tickets } from '../../platform/transfers/tickets.ts';
import { exportEvent, exportScenario } from './export-exercise.ts';
import { exportTemplate, type TemplateExport } from './export-template.ts';
import { FORMAT, MANIFEST_PATH, parseManifest } from './format.ts';
import { createPackingList } from './packing-list.ts';

interface Subject {
  kind: api.BundleKind;
  id: string;
  name: string;
  templateId: string | null;
  /** An event's bundle holds the version that its teams get. */
  templateVersion?: number | null;
}

/** What was granted, and to which sign-in, since the download itself has no caller. */
interface Order extends Pick<Subject, 'kind' | 'id' | 'name'> {
  sessionId: string;
  template?: TemplateExport | 'withheld';
}

const orders = tickets<Order>('bundle');

/** Being able to launch a template is not leave to take it away, nor to read its passwords. */
async function templateFor(
  { db }: ExerciseServices,
  actor: Actor,
  templateId: string,
  pinned?: number | null,
): Promise<Order['template']> {
  const row = await selectRow(db, 'templates', templateId).executeTakeFirst();
  if (!row) return undefined;
  if (canEditTemplate(actor, row)) return { templateId, version: pinned, withSecrets: true };
  return row.organisationId === PUBLIC_ORGANISATION
    ? { templateId, version: pinned, withSecrets: false }
    : 'withheld';
}

const ASKED_AT = { template: api.exportTemplate, scenario: api.exportScenario, event: api.exportEvent };

const EXERCISES = { scenario: exportScenario, event: exportEvent };

async function gather(services: ExerciseServices, { kind, id, name, template: wanted }: Order) {
  const list = createPackingList(services);
  const contents = kind === 'template' ? {} : await EXERCISES[kind](services, list, id);
  if (wanted === 'withheld') list.leftOut.add('Its template, which belongs to another organisation');
  const template = typeof wanted === 'object' ? await exportTemplate(services, list, wanted) : undefined;

  const leftOut = [...list.leftOut];
  const text = JSON.stringify(
    { ...FORMAT, writtenBy: version, kind, leftOut, ...contents, template },
    undefined,
    2,
  );
  parseManifest(JSON.parse(text));
  const manifest = Buffer.from(text);
  if (manifest.length > api.BUNDLE_LIMITS.manifestBytes || list.entries.size >= api.BUNDLE_LIMITS.entries)
    throw new ApiError('too_large', `This ${kind} has more scripts, flags or files than a bundle can hold`);
  const fileName = safeFileName(name.replaceAll(/[/\\]/g, '-') + api.BUNDLE_EXTENSION);
  return { manifest, entries: list.entries, leftOut, fileName };
}

export async function prepareBundle(
  services: ExerciseServices,
  actor: Actor,
  subject: Subject,
): Promise<api.PreparedBundle> {
  const { kind, id, name, templateId } = subject;
  const order = {
    kind,
    id,
    name,
    sessionId: actor.sessionId,
    template: templateId
      ? await templateFor(services, actor, templateId, subject.templateVersion)
      : undefined,
  };
  const { manifest, entries, leftOut, fileName } = await gather(services, order);
  return {
    Url: services.config.url + toRequest(api.downloadBundle, { ticket: orders.issue(services, order) }).url,
    FileName: fileName,
    Bytes: [...entries.values()].reduce((sum, { bytes }) => sum + bytes, manifest.length),
    LeftOut: leftOut,
  };
}

/** A failure half way breaks the connection, and a zip with no end is refused by every reader. */
export async function sendBundle(services: ExerciseServices, reply: FastifyReply, ticket: string) {
  const order = orders.redeem(services, ticket);
  const actor = await services.authenticator.actorOfSession(order.sessionId);
  await guard(services, ASKED_AT[order.kind].access, actor, { id: order.id, eventId: order.id });
  const { manifest, entries, fileName } = await gather(services, order);
  const zip = new ZipFile();
  const output = new Readable().wrap(zip.outputStream);
  const fail = (error: Error) => void output.destroy(error);
  let current: Readable | undefined;
  output.on('close', () => current?.destroy());

  zip.on('error', fail).addBuffer(manifest, MANIFEST_PATH);
  for (const [path, { open }] of entries)
    zip.addReadStreamLazy(path, { compress: false, forceZip64Format: true }, (give) => {
      if (!output.destroyed) give(null, (current = open().on('error', fail)));
    });
  zip.end();
  return reply
    .headers({
      'content-type': 'application/octet-stream',
      'content-disposition': contentDisposition(fileName),
    })
    .send(output);
}
