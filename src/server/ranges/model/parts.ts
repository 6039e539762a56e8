// A launch script has two parts. `setup` builds a disk once, and `source` personalises each copy of that disk.
import { createHash } from 'node:crypto';
import { ApiError } from '../../../contract/errors.ts';
import { versionOf } from '../../../engine/desired.ts';

export interface SystemFile {
  /** Absolute, inside the system. */
  path: string;
  text: string;
}

interface Parts {
  source: string;
  setup?: string;
  /** The disk shows the effects of `setup`. */
  built?: boolean;
}

const OPENING = '#!/bin/sh\nset -e\n';
const TEMPORARY_SCRIPT = `script=$(mktemp)\ntrap 'rm -f "$script"' EXIT\n`;

const quoted = (text: string) => `'${text.replaceAll("'", String.raw`'\''`)}'`;

/** A here-document keeps the text readable in the console, and no text holds its own hash. */
function writing(target: string, text: string) {
  const end = `END_${createHash('sha256').update(text).digest('hex').slice(0, 16)}`;
  const mode = text.startsWith('#!') ? 755 : 644;
  return `install -D -m ${mode} /dev/stdin ${target} <<'${end}'\n${text.replace(/\n?$/, '\n')}${end}\n`;
}

function running(script: string) {
  const runnable = script.startsWith('#!') ? script : `#!/bin/bash\n${script}`;
  return `${TEMPORARY_SCRIPT}${writing('"$script"', runnable)}"$script"\n`;
}

/** One script that writes a system's files and then runs its own script, in whichever language that is. */
export function setupScript(files: SystemFile[], script: string) {
  if (files.length === 0) return script;
  const steps = files.map(({ path, text }) => writing(quoted(path), text));
  return [OPENING, ...steps, ...(script ? [running(script)] : [])].join('\n');
}

const onlyWritesFiles = (setup: string) =>
  setup.startsWith(OPENING) &&
  setup
    .slice(OPENING.length)
    .replaceAll(/\ninstall -D -m \d+ \/dev\/stdin '.*' <<'(END_\w+)'\n[^]*?^\1\n/gm, '') === '';

/** Both parts as one script, for a disk that has had neither. */
export function wholeScript({ setup, source }: Parts) {
  if (!setup || !source) return setup || source;
  const first = onlyWritesFiles(setup) ? setup : `${OPENING}\n(\n${running(setup)})\n`;
  return `${first}\n${running(source)}`;
}

export const scriptToRun = (parts: Parts) => (parts.built ? parts.source : wholeScript(parts));

/** What a system of a blueprint runs at launch. One that lost its saved disk on the way is built again. */
export function partsAtLaunch({ script, savedDiskId }: { script?: Parts; savedDiskId?: string | null }) {
  const built = Boolean(script?.built && savedDiskId);
  return { built, builds: Boolean(script?.setup) && !built, personalises: Boolean(script?.source) };
}

export function runsScriptAtLaunch(system: Parameters<typeof partsAtLaunch>[0]) {
  const { builds, personalises } = partsAtLaunch(system);
  return builds || personalises;
}

// A call that replaces a whole list would silently undo whatever someone else saved meanwhile.
/** `read` is the `versionOf` the list that the caller started from. Without one, the last save wins. */
export function assertListUnchanged(stored: unknown[], read: string | undefined, what: string) {
  if (read !== undefined && read !== versionOf(stored))
    throw new ApiError('conflict', `Someone else has saved the ${what} since you opened them`);
}
