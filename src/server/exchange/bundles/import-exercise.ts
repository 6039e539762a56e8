import { DAY_MS } from '../../../contract/units.ts';
import { writeExercise } from '../../exercises/model/exercise.ts';
import type { ExerciseServices } from '../../exercises/services.ts';
import type { Tx } from '../../platform/database/database.ts';
import { catalogOf } from '../../ranges/playbooks/catalog.ts';
import type { Manifest, PortableEvent } from './format.ts';
import type { Arrival } from './import-template.ts';
import type { StoredFiles } from './read.ts';

interface Destination {
  tx: Tx;
  files: StoredFiles;
  name: string;
  templateId: string | undefined;
}

/** An event that arrived running would be open before it had a team, and one that had ended could not be played. */
function timed({ start, end, freeze, ...settings }: PortableEvent, now: Date, leftOut: Set<string>) {
  const late = now.getTime() - Date.parse(start);
  const shift = late < 0 ? 0 : Math.ceil(late / DAY_MS + 1) * DAY_MS;
  const moved = (time: string) => new Date(Date.parse(time) + shift);
  if (shift > 0)
    leftOut.add(
      `The event's dates, since its start has passed. It now starts at ${moved(start).toISOString().slice(0, 16).replace('T', ' ')} UTC, and lasts as long`,
    );
  return {
    ...settings,
    startsAt: moved(start),
    endsAt: moved(end),
    freezesAt: freeze ? moved(freeze) : null,
  };
}

export async function insertExercise(
  { secrets, now }: ExerciseServices,
  { actor: { organisationId }, leftOut }: Arrival,
  manifest: Exclude<Manifest, { kind: 'template' }>,
  { tx, files, name, templateId }: Destination,
) {
  const { picture, injects } = manifest.exercise;
  const { participantSystem } = manifest.kind === 'event' ? manifest.event : manifest.scenario;
  const fits = manifest.template?.blueprint.systems.some(
    ({ attacker, addresses }) => attacker && addresses.some((address) => address === participantSystem),
  );
  if (participantSystem && !fits)
    leftOut.add("The participants' system, which is not an Attacker system of the template");
  const own = {
    organisationId,
    name,
    templateId,
    participantSystem: fits ? participantSystem : null,
    imageId: picture && files.idOf(picture.file),
    imageType: picture?.type,
  };

  // A catalog does not travel, so only the playbooks that every installation has are sure to be here.
  const known = new Set((await catalogOf(tx, organisationId).execute()).map((playbook) => playbook.id));
  const runnable = injects.filter(({ Name, Action }) => {
    const lacking = Action?.Type === 'playbook' && !known.has(Action.PlaybookId);
    if (lacking) leftOut.add(`The inject "${Name}", whose playbook is not in your catalog`);
    return !lacking;
  });
  const { documents, renamed } = files.documentsOf(manifest.exercise.documents);
  const flags = manifest.exercise.flags.map((flag) => ({
    ...flag,
    Files: flag.Files.map(({ ID }) => ({ ID: renamed.get(ID) ?? '' })),
  }));
  const contents = { documents, flags, injects: runnable };
  if (manifest.kind === 'event')
    return writeExercise(tx, secrets, {
      kind: 'event',
      row: { ...timed(manifest.event, now(), leftOut), ...own },
      contents,
    });
  const row = {
    ...manifest.scenario,
    ...own,
    suggestedLabs: JSON.stringify(manifest.scenario.suggestedLabs),
  };
  return writeExercise(tx, secrets, { kind: 'scenario', row, contents });
}
