// `bundle.json`: all that a bundle holds but for the content of its files and layers.
import { z } from 'zod';
import { ApiError } from '../../../contract/errors.ts';
import { diskSet } from '../../../contract/exchange/bundles/disks.ts';
import { BUNDLE_LIMITS } from '../../../contract/exchange/bundles/endpoints.ts';
import { createEvent, instant, updateEvent } from '../../../contract/exercises/events/endpoints.ts';
import { setJoinLink } from '../../../contract/exercises/events/joining.ts';
import { scheduleProblem } from '../../../contract/exercises/events/states.ts';
import { flagListInput } from '../../../contract/exercises/flags/entities.ts';
import { injectListInput } from '../../../contract/exercises/injects/entities.ts';
import { difficulty, keyTakeaways, scenarioType } from '../../../contract/exercises/scenarios/entities.ts';
import { updateTeamRangeSettings } from '../../../contract/exercises/team-ranges/endpoints.ts';
import { description, id, name } from '../../../contract/fields.ts';
import { withProblems } from '../../../contract/library/range-files/fields.ts';
import { PICTURE_TYPES } from '../../../contract/pictures.ts';
import { documentAccess } from '../../../contract/ranges/documents/entities.ts';
import { safeFileName } from '../../../contract/ranges/documents/file-names.ts';
import { scheduleOf } from '../../exercises/model/events.ts';
import { parseInput } from '../../platform/http/failures.ts';
import { digest, portableBlueprint } from './blueprint-format.ts';

/** Raise it when an older importer would misread what is written. */
export const FORMAT = { format: 'tiltyard-bundle', version: 1 } as const;

export const MANIFEST_PATH = 'bundle.json';
export const filePath = (sha256: string) => `files/${sha256}`;
export const layerPath = (layer: number) => `layers/${layer}.tar.gz`;

export const refusal = (message: string) => ApiError.onField('file', message);

const named = { name: name('It must have a name'), description };

const documents = z
  .array(
    z.strictObject({
      /** For flags to name it by. It gets another when it is stored. */
      id,
      kind: z.enum(['readme', 'file']),
      access: documentAccess,
      name: z.string().min(1).max(400),
      description,
      fileName: z.string().max(1000).transform(safeFileName),
      file: digest,
    }),
  )
  .max(BUNDLE_LIMITS.documents);
export type PortableDocuments = z.output<typeof documents>;

const template = withProblems(
  z.strictObject({ ...named, blueprint: portableBlueprint, disks: diskSet.optional(), documents }),
  function* ({ blueprint: { systems }, disks: set }) {
    for (const [index, { disk, kind }] of systems.entries()) {
      if (disk === undefined) continue;
      const [at, boot] = [['blueprint', 'systems', index, 'disk'], set?.disks[disk]?.boot];
      if (!boot) yield [at, 'The bundle has no such disk'];
      else if ((boot.init === 'firmware') !== (kind === 'vm'))
        yield [at, 'The disk is for another kind of system'];
    }
    if (set?.disks.some((_, place) => !systems.some(({ disk }) => disk === place)))
      yield [['disks'], 'A disk belongs to no system'];
  },
);
export type PortableTemplate = z.output<typeof template>;

const exercise = z.strictObject({
  documents,
  picture: z.strictObject({ type: z.enum([...PICTURE_TYPES.values()]), file: digest }).optional(),
  flags: flagListInput.shape.flags,
  injects: injectListInput.shape.injects,
});

const played = {
  ...named,
  participantSystem: z.ipv4().nullable(),
  keyTakeaways,
  containsMalware: z.boolean(),
};

const scenario = z.strictObject({
  ...played,
  type: scenarioType,
  difficulty,
  suggestedLabs: z
    .array(z.strictObject({ id: z.string().min(1).max(200), title: z.string().max(500) }))
    .max(100),
});
export type PortableScenario = z.output<typeof scenario>;

const event = withProblems(
  z.strictObject({
    ...played,
    start: instant,
    end: instant,
    freeze: instant.optional(),
    cleanupDelayDays: createEvent.input.shape.cleanupDelay,
    privateScoring: z.boolean(),
    course: z.boolean(),
    guessLimit: updateEvent.input.shape.guessLimit,
    teamSizeLimit: setJoinLink.input.shape.teamSizeLimit,
    selfLaunch: z.boolean(),
    selfReset: z.boolean(),
    rangeInternet: z.boolean(),
    launchLeadMinutes: updateTeamRangeSettings.input.shape.launchLeadMinutes,
    scenarioName: named.name.nullable(),
  }),
  ({ start, end }) => [
    [['end'], scheduleProblem(scheduleOf({ startsAt: new Date(start), endsAt: new Date(end) }))],
  ],
);
export type PortableEvent = z.output<typeof event>;

const heading = z.strictObject({
  format: z.literal(FORMAT.format),
  version: z.literal(FORMAT.version),
  /** The version of Tiltyard. */
  writtenBy: z.string().max(100),
  leftOut: z.array(z.string().max(2000)).max(2000),
});

const manifest = z.discriminatedUnion('kind', [
  heading.extend({ kind: z.literal('template'), template }),
  heading.extend({ kind: z.literal('scenario'), scenario, exercise, template: template.optional() }),
  heading.extend({ kind: z.literal('event'), event, exercise, template: template.optional() }),
]);
export type Manifest = z.output<typeof manifest>;

/** An export passes here too, so that none is written which an import would refuse. */
export function parseManifest(raw: unknown) {
  const { data: claimed } = z.object({ format: heading.shape.format, version: z.int() }).safeParse(raw);
  if (!claimed) throw refusal('This is not a Tiltyard bundle');
  if (claimed.version !== FORMAT.version)
    throw refusal(
      `This bundle is of format ${claimed.version}, and this installation reads format ${FORMAT.version}. Update Tiltyard here`,
    );
  try {
    return parseInput(manifest, raw);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const [field = ''] = Object.keys(error.fields ?? {});
    throw refusal(`${MANIFEST_PATH}: ${error.message.startsWith(field) ? '' : `${field}: `}${error.message}`);
  }
}
