import { ApiError } from '../../../contract/errors.ts';
import type * as api from '../../../contract/ranges/systems/endpoints.ts';
import { runOverSsh } from '../../../engine/ssh.ts';
import type { CommandCall } from '../../platform/http/routes.ts';
import type { RangeServices } from '../../ranges/services.ts';
import { connectToSystem, endWhenOutOfReach } from '../../ranges/systems/reach.ts';
import { assertShellAllowed } from '../desktops/admission.ts';

const OUTPUT_LIMIT = 1024 * 1024;

/** What `timeout(1)` exits with. */
const TIMED_OUT = 124;

/** Chunks are copied, since each keeps a whole packet alive and a system may send a byte at a time. */
function createOutput() {
  let kept = Buffer.alloc(0);
  let size = 0;
  return {
    add(chunk: Buffer) {
      const needed = Math.min(OUTPUT_LIMIT, size + chunk.length);
      if (needed > kept.length) kept = Buffer.concat([kept], Math.min(OUTPUT_LIMIT, 4 * needed));
      if (size < OUTPUT_LIMIT) chunk.copy(kept, size);
      size += chunk.length;
    },
    isTruncated: () => size > OUTPUT_LIMIT,
    takeText() {
      const text = kept.toString('utf8', 0, size);
      kept = Buffer.alloc(0);
      return text;
    },
  };
}

export async function execCommand(services: RangeServices, call: CommandCall<typeof api.execCommand>) {
  const { range, system, input, closed } = call;
  call.insist(assertShellAllowed);
  const client = await connectToSystem(services, range, system.id);
  endWhenOutOfReach(services, call);
  const output = { stdout: createOutput(), stderr: createOutput() };
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), input.Timeout * 1000);

  const exitCode = await runOverSsh(client, {
    command: input.Command,
    signal: AbortSignal.any([late.signal, closed]),
    onOutput: (name, chunk) => output[name].add(chunk),
  })
    .catch((error: unknown) => {
      if (late.signal.aborted) return undefined;
      if (!closed.aborted || error instanceof ApiError) throw error;
      throw new ApiError('abandoned', 'The caller left, so the command was ended');
    })
    .finally(() => clearTimeout(timer));

  return {
    ExitCode: exitCode ?? TIMED_OUT,
    Stdout: output.stdout.takeText(),
    Stderr: output.stderr.takeText(),
    Truncated: output.stdout.isTruncated() || output.stderr.isTruncated(),
    TimedOut: exitCode === undefined,
  };
}
