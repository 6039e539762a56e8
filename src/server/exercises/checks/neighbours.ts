// A port is not closed just because the Admin Box is shut out of it, so a `closed` check looks a second time.
import type { ExerciseServices } from '../services.ts';
import { type Site, siteOf, SSH_PORT } from '../team-ranges/site.ts';
import { withTimeLimit } from './time-limit.ts';

const LIMIT_MS = 10_000;
const SYSTEMS_ASKED = 3;

/** Tries the port from a system of the range. One that cannot be asked proves nothing. */
async function opensFrom(site: Site, address: string, port: number, signal: AbortSignal) {
  const connection = (await site.dial(SSH_PORT)).on('error', () => {});
  const script = { ScriptType: 'SSH', Script: `timeout 3 bash -c ': </dev/tcp/${address}/${port}'` } as const;
  try {
    return (await site.runAsRoot(connection, script, { signal, log() {} })).exitCode === 0;
  } finally {
    connection.destroy();
  }
}

export async function isOpenToOthers(
  services: ExerciseServices,
  teamId: string,
  site: Site,
  port: number,
  stopping: AbortSignal,
) {
  const answer = site.isOpenToNeighbours(port);
  if (answer) return answer;
  const answers = site.neighbours.slice(0, SYSTEMS_ASKED).map(async (address) => {
    const other = await siteOf(services, teamId, address);
    if ('obstacle' in other) return false;
    return withTimeLimit(LIMIT_MS, stopping, (signal) => opensFrom(other, site.address, port, signal)).catch(
      () => false,
    );
  });
  return (await Promise.all(answers)).includes(true);
}
