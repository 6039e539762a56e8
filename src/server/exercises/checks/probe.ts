// One look at one team's system. It fails only for what the team could have done, and is void for the rest.
import type { Duplex } from 'node:stream';
import type { Check } from '../../../contract/exercises/checks/entities.ts';
import type { Flag } from '../../../contract/exercises/flags/entities.ts';
import type { TeamScript } from '../../../contract/exercises/flags/scripts.ts';
import type { RoundOutcome } from '../../../contract/exercises/scoring/entities.ts';
import { storable } from '../../../contract/text.ts';
import { HostUnavailableError } from '../../../engine/provider.ts';
import { UnreachableError } from '../../../engine/ssh.ts';
import { messageOf, PortClosedError } from '../../../os/errors.ts';
import { awaitsInjectAgain } from '../injects/runs.ts';
import type { ExerciseServices } from '../services.ts';
import { type Obstacle, type Site, siteOf, SSH_PORT } from '../team-ranges/site.ts';
import { askHttp } from './http.ts';
import { isOpenToOthers } from './neighbours.ts';
import { TimeUp, withTimeLimit } from './time-limit.ts';

export interface Finding {
  outcome: RoundOutcome;
  /** For the team. */
  reason: string;
  /** For managers. */
  output?: string;
}

/** A provider gives up on a silent port after 10 seconds. Any longer, and it is the provider that is silent. */
const DIAL_LIMIT_MS = 20_000;
const SCRIPT_OUTPUT_LIMIT = 1024 * 1024;
const REASON_LENGTH = 200;

export const voided = (reason: string): Finding => ({ outcome: 'void', reason });
const judged = (passed: boolean, reason: string): Finding => ({
  outcome: passed ? 'passed' : 'failed',
  reason,
});

const blocked = ({ obstacle, causedByTeam }: Obstacle) =>
  causedByTeam ? judged(false, obstacle) : voided(obstacle);

const portOf = (check: Check) => (check.Type === 'script' ? SSH_PORT : check.Port);

/** Nothing if the port is closed. It throws only for trouble of ours. */
const connectTo = (site: Site, port: number, stopping: AbortSignal) =>
  withTimeLimit(DIAL_LIMIT_MS, stopping, async (late) => {
    try {
      const connection = (await site.dial(port)).on('error', () => {});
      return late.aborted ? connection.destroy() : connection;
    } catch (error) {
      if (error instanceof PortClosedError) return undefined;
      throw error;
    }
  });

async function askScript(site: Site, connection: Duplex, script: TeamScript, signal: AbortSignal) {
  const flooded = new AbortController();
  let size = 0;
  const { exitCode, output } = await site.runAsRoot(connection, script, {
    signal: AbortSignal.any([signal, flooded.signal]),
    log(text) {
      if ((size += text.length + 1) > SCRIPT_OUTPUT_LIMIT)
        flooded.abort(new UnreachableError('The script printed more than 1 MB'));
    },
  });
  const lastLine = output.trim().split('\n').at(-1);
  return {
    passed: exitCode === 0,
    reason: lastLine || `The script ended with exit code ${exitCode}`,
    output,
  };
}

function breakdownOf(error: unknown, check: Check) {
  if (error instanceof TimeUp)
    return error.stalled
      ? voided('The server was too busy')
      : judged(false, `No answer within ${check.Timeout} s`);
  if (error instanceof UnreachableError) return judged(false, error.message);
  // Whatever a team's own SSH server can make go wrong must fail, or it would keep the team's last pass standing.
  if (check.Type !== 'http') return judged(false, `The script could not run: ${messageOf(error)}`);
  return judged(false, `No proper ${check.Tls ? 'HTTPS' : 'HTTP'} reply: ${messageOf(error).split('\n')[0]}`);
}

async function look(site: Site, check: Check, stopping: AbortSignal): Promise<Finding> {
  const port = portOf(check);
  const connection = await connectTo(site, port, stopping);
  const where = `Port ${port} of ${check.System}`;
  if (!connection) return judged(check.Type === 'closed', `${where} is closed`);
  try {
    if (check.Type === 'open' || check.Type === 'closed')
      return judged(check.Type === 'open', `${where} is open`);
    const { passed, reason, output } = await withTimeLimit(check.Timeout * 1000, stopping, (signal) =>
      check.Type === 'http' ? askHttp(connection, check, signal) : askScript(site, connection, check, signal),
    );
    return { ...judged(passed, reason), output };
  } catch (error) {
    // A host that goes away cuts a connection just as a service that crashes does. Dialling again tells which.
    (await connectTo(site, port, stopping))?.destroy();
    return breakdownOf(error, check);
  } finally {
    connection.destroy();
  }
}

async function find(services: ExerciseServices, teamId: string, check: Check, stopping: AbortSignal) {
  const site = await siteOf(services, teamId, check.System);
  if ('obstacle' in site) return blocked(site);
  const finding = await look(site, check, stopping);
  if (finding.outcome === 'passed') {
    if (check.Type !== 'closed') return finding;
    if (await isOpenToOthers(services, teamId, site, check.Port, stopping))
      return judged(false, `${finding.reason} to the Admin Box, but open to others`);
  }

  // The port may have closed because the system was stopped or reset in the meantime.
  const after = await siteOf(services, teamId, check.System);
  return 'obstacle' in after ? blocked(after) : finding;
}

export async function probe(services: ExerciseServices, teamId: string, check: Check, stopping: AbortSignal) {
  const finding = await find(services, teamId, check, stopping).catch((error: unknown) => {
    if (!(error instanceof HostUnavailableError || stopping.aborted))
      services.log.warn({ err: error, teamId }, 'A check could not reach its range');
    return voided('The host could not reach the range');
  });
  return { ...finding, reason: storable(finding.reason.slice(0, REASON_LENGTH)) };
}

/** A look that can score. A reset must not solve a task by wiping what an inject had put there to be mended. */
export async function probeTask(
  services: ExerciseServices,
  teamId: string,
  { Kind }: Flag,
  check: Check,
  stopping: AbortSignal,
) {
  const early = Kind === 'check' && (await awaitsInjectAgain(services.db, teamId, check.System));
  return early ? voided(`${check.System} is not ready`) : probe(services, teamId, check, stopping);
}
