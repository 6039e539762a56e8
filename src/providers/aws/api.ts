// Every call to AWS goes through here, so that retrying, paging and waiting are decided once.
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type $Command,
  EC2Client,
  type EC2ClientResolvedConfig,
  type ServiceInputTypes,
  type ServiceOutputTypes,
} from '@aws-sdk/client-ec2';
import { MINUTE_MS } from '../../contract/units.ts';
import { HostUnavailableError } from '../../engine/provider.ts';
import { messageOf } from '../../os/errors.ts';
import {
  isThrottling,
  NoAnswerError,
  NOT_FOUND,
  NOT_FOUND_OR_DENIED,
  refusedWith,
  translate,
} from './errors.ts';
import type { AwsAccess } from './options.ts';
import { needsOurTag } from './policy.ts';
import { surroundings } from './surroundings.ts';

type Command<Input extends ServiceInputTypes, Output extends ServiceOutputTypes> = $Command<
  Input,
  Output,
  EC2ClientResolvedConfig,
  ServiceInputTypes,
  ServiceOutputTypes
>;

/** These take no idempotency token, and no name or address makes a second one impossible. */
const UNREPEATABLE = ['AllocateAddress', 'CreateDhcpOptions', 'CreateInternetGateway', 'CreateVpc'];

const ATTEMPTS = 8;

/** However long they take. On a server that stalls, one try may use up a whole limit. */
const LEAST_TRIES = 5;

/** Gives a function to call before each try, which tells whether that is the last. */
function lastTryAfter(limitMs: number) {
  const deadline = Date.now() + limitMs;
  let tries = 0;
  return () => (tries += 1) >= LEAST_TRIES && Date.now() > deadline;
}

const actionOf = (command: object) => command.constructor.name.replace(/Command$/, '');

/** How a call is refused when EC2 does not know what it names. */
const unknownTo = (command: object) =>
  needsOurTag(`ec2:${actionOf(command)}`) ? NOT_FOUND_OR_DENIED : NOT_FOUND;

// The SDK warns that its later releases will need a newer Node. Ours is pinned.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';

/** For any of the SDK's clients. Its own retries are off, as it would also repeat what must not be. */
export function clientConfigOf({ region, endpoint, credentials }: AwsAccess) {
  const fetchCredentials = async () => {
    try {
      return typeof credentials === 'function' ? await credentials() : credentials;
    } catch (error) {
      throw new HostUnavailableError(`Could not sign in to AWS: ${messageOf(error)}`);
    }
  };
  return {
    region,
    endpoint,
    credentials: fetchCredentials,
    maxAttempts: 1,
    // `auto`, which a machine's AWS settings may ask for, would call the metadata service.
    defaultsMode: 'standard' as const,
    requestHandler: { connectionTimeout: 10_000, requestTimeout: MINUTE_MS, throwOnRequestTimeout: true },
  };
}

/** Makes a call, again and again while AWS throttles it or gives no answer. */
export async function withRetries<T>(
  access: AwsAccess,
  action: string,
  call: () => Promise<T>,
  signal?: AbortSignal,
) {
  for (let attempt = 1; ; attempt += 1) {
    signal?.throwIfAborted();
    try {
      // A call under way is left to finish, so that whoever cleans up after an abort comes later than it.
      return await call();
    } catch (raw) {
      const error = translate(raw, action, access.region);
      const again = isThrottling(raw) || (error instanceof NoAnswerError && !UNREPEATABLE.includes(action));
      if (!again || attempt === ATTEMPTS) throw error;
      await sleep((Math.random() * 2 ** attempt * surroundings.pollMs) / 10, undefined, { signal });
    }
  }
}

function bind(client: EC2Client, access: AwsAccess, signal?: AbortSignal) {
  const pace = surroundings;
  const pause = () => sleep(pace.pollMs, undefined, { signal });

  const once = <Input extends ServiceInputTypes, Output extends ServiceOutputTypes>(
    command: Command<Input, Output>,
  ) => withRetries(access, actionOf(command), () => client.send(command), signal);

  /** Gives the first answer that is neither false nor undefined, or undefined when the time is up. */
  async function poll<T>(limitMs: number, probe: () => Promise<T | false | undefined>) {
    const isLast = lastTryAfter(limitMs);
    for (;;) {
      const last = isLast();
      const answer = await probe();
      if (answer !== false && answer !== undefined) return answer;
      if (last) return undefined;
      await pause();
    }
  }

  /** Tries for as long as AWS refuses in a way that time will mend. */
  async function outlasting<T>(code: RegExp, limitMs: number, attempt: () => Promise<T>) {
    const isLast = lastTryAfter(limitMs);
    for (;;) {
      const last = isLast();
      try {
        return await attempt();
      } catch (error) {
        if (last || !refusedWith(error, code)) throw error;
      }
      await pause();
    }
  }

  const unless = <Input extends ServiceInputTypes, Output extends ServiceOutputTypes>(
    done: RegExp,
    command: Command<Input, Output>,
  ) =>
    once(command).catch((error: unknown) => {
      if (!refusedWith(error, done)) throw error;
    });

  /** A call about things that exist, though they may be too new for all of EC2 to know. */
  const send: typeof once = (command) => outlasting(unknownTo(command), pace.settleMs, () => once(command));

  /** The same for a call that is needless when AWS answers with this code, as after a try whose answer was lost. */
  const sendUnless: typeof unless = (done, command) =>
    outlasting(unknownTo(command), pace.settleMs, () => unless(done, command));

  return {
    pace,
    send,
    sendUnless,
    poll,
    outlasting,

    /** A call about something that may be gone. It waits out no refusal: only a listing tells what that meant. */
    sendRemoval: <Input extends ServiceInputTypes, Output extends ServiceOutputTypes>(
      command: Command<Input, Output>,
      gone = NOT_FOUND,
    ) => unless(gone, command),

    /** Every page of a listing. A page may be empty and still not be the last. */
    async pages<Input extends ServiceInputTypes, Output extends ServiceOutputTypes & { NextToken?: string }>(
      Listing: new (input: Input) => Command<Input, Output>,
      input: NoInfer<Input>,
    ) {
      const pages: Output[] = [];
      do pages.push(await send(new Listing({ ...input, NextToken: pages.at(-1)?.NextToken })));
      while (pages.at(-1)?.NextToken);
      return pages;
    },

    /** `what` completes "Waited for". */
    async until<T>(what: string, probe: () => Promise<T | false | undefined>, limitMs = 10 * MINUTE_MS) {
      const answer = await poll(limitMs, probe);
      if (answer === undefined) throw new Error(`Waited ${limitMs / MINUTE_MS} minutes in vain for ${what}`);
      return answer;
    },
  };
}

export type Ec2 = ReturnType<typeof bind>;

export function connectEc2(access: AwsAccess) {
  const client = new EC2Client(clientConfigOf(access));
  return {
    /** Its waiting ends when the signal is aborted. */
    during: (signal?: AbortSignal) => bind(client, access, signal),
    close: () => client.destroy(),
  };
}
