import type { FastifyReply } from 'fastify';
import type { OutputOf } from '../../../contract/endpoint.ts';
import { ApiError } from '../../../contract/errors.ts';
import {
  BUNDLE_LIMITS,
  type importBundle as endpoint,
} from '../../../contract/exchange/bundles/endpoints.ts';
import { HOUR_MS } from '../../../contract/units.ts';
import { announceScenario } from '../../exercises/model/scenarios.ts';
import { announceEvent } from '../../exercises/scoring/change.ts';
import type { ExerciseServices } from '../../exercises/services.ts';
import { managesEvent } from '../../platform/access/event-access.ts';
import { globalAbilitiesOf } from '../../platform/access/policy.ts';
import type { Call } from '../../platform/http/routes.ts';
import { maxUploadBytes, withScratchUpload } from '../../platform/transfers/uploads.ts';
import { announceLibrary } from '../../ranges/saved-disks/request.ts';
import type { Manifest } from './format.ts';
import { insertExercise } from './import-exercise.ts';
import { type Arrival, planTemplate } from './import-template.ts';
import { readBundle, storeFiles } from './read.ts';

const IMPORT_LIMIT_MS = 6 * HOUR_MS;

const NEEDED = {
  template: 'canLaunchRanges',
  scenario: 'canViewTeamSimScenarios',
  event: 'canViewEvents',
} as const;

function nameIn(manifest: Manifest) {
  if (manifest.kind === 'template') return manifest.template.name;
  return (manifest.kind === 'event' ? manifest.event : manifest.scenario).name;
}

/** Disks and files go first, unnamed. One transaction then makes all of it appear, or none. */
async function store(services: ExerciseServices, arrival: Arrival, name: string) {
  const { manifest } = arrival.bundle;
  const template = manifest.template && (await planTemplate(services, arrival, manifest.template));
  try {
    await template?.bringDisks();
    const files = await storeFiles(services, arrival.bundle);
    return await services.db.transaction().execute(async (tx) => {
      const templateId = await template?.insert(tx, files, manifest.kind === 'template' ? name : undefined);
      if (manifest.kind === 'template') return { Id: templateId ?? '', TemplateId: templateId };
      const Id = await insertExercise(services, arrival, manifest, { tx, files, name, templateId });
      return { Id, TemplateId: templateId };
    });
  } catch (error) {
    await template?.discardDisks();
    throw error;
  }
}

async function importArchive(
  services: ExerciseServices,
  { actor, input }: Call<typeof endpoint>,
  archive: string,
  signal: AbortSignal,
): Promise<OutputOf<typeof endpoint>> {
  const bundle = await readBundle(archive, maxUploadBytes(services.config));
  const { kind } = bundle.manifest;
  if (!globalAbilitiesOf(actor)[NEEDED[kind]])
    throw new ApiError('forbidden', `Your role does not allow you to import ${kind}s`);
  const leftOut = new Set(bundle.manifest.leftOut);
  if (bundle.strayCount > 0)
    leftOut.add(`Files in the archive that nothing in it names: ${bundle.strayCount}`);

  const Name = input.Name ?? nameIn(bundle.manifest);
  const made = await store(services, { actor, bundle, host: input.Host, signal, leftOut }, Name);
  announceLibrary(services, actor);
  if (kind === 'scenario') announceScenario(services, { id: made.Id, organisationId: actor.organisationId });
  if (kind === 'event') announceEvent(services, made.Id, (listener) => managesEvent(listener, actor));
  return { ...made, Kind: kind, Name, LeftOut: [...leftOut] };
}

export function importBundle(services: ExerciseServices, call: Call<typeof endpoint>, reply: FastifyReply) {
  const left = new AbortController();
  reply.raw.once('close', () => left.abort());
  const limits = { maxBytes: BUNDLE_LIMITS.bytes, limitMs: IMPORT_LIMIT_MS };
  return withScratchUpload(services, call.request, limits, async ({ path }) => {
    const signal = AbortSignal.any([left.signal, AbortSignal.timeout(IMPORT_LIMIT_MS)]);
    return { result: 'success', ...(await importArchive(services, call, path, signal)) };
  });
}
