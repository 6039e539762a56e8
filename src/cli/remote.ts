// What every client command starts from: the installation of TILTYARD_URL or the saved login, and the things in it.
import { type Client, createClient } from '../contract/client.ts';
import { ApiError } from '../contract/errors.ts';
import { getRange, listRanges } from '../contract/ranges/lifecycle/endpoints.ts';
import type { Range } from '../contract/ranges/lifecycle/entities.ts';
import { messageOf } from '../os/errors.ts';
import { StartError } from '../server/platform/start-error.ts';
import { allPages } from './client-command.ts';
import { CommandError } from './exit-codes.ts';
import { readLogin } from './saved-login.ts';

const USUAL_URL = 'http://127.0.0.1:8080';

export interface Remote {
  url: string;
  token: string;
  /** Its failures are told to the user in one line. */
  call: Client;
}

/** Why a call or a connection failed, for a person. The API's own refusal is kept as the cause. */
export function failureOf({ url }: Pick<Remote, 'url'>, error: unknown) {
  if (!(error instanceof ApiError)) {
    const cause = error instanceof Error && error.cause ? error.cause : error;
    return new CommandError('unreachable', `Could not reach Tiltyard at ${url}. ${messageOf(cause)}`);
  }
  const signedOut = `${url} does not know your key. Run \`tiltyard login\`, or check TILTYARD_TOKEN.`;
  return new StartError(error.code === 'unauthenticated' ? signedOut : error.message, { cause: error });
}

export function urlOf(given = process.env.TILTYARD_URL || readLogin()?.url || USUAL_URL) {
  if (/^https?:\/\//.test(given) && URL.canParse(given)) return new URL(given).origin;
  throw new CommandError('badInput', `${given} is not an address that starts with http:// or https://`);
}

export function remoteAt(url: string, token: string): Remote {
  const client = createClient({ baseUrl: url, token });
  const call: Client = (...args) =>
    client(...args).catch((error: unknown) => Promise.reject(failureOf({ url }, error)));
  return { url, token, call };
}

export function openRemote() {
  const [url, saved] = [urlOf(), readLogin()];
  const token = process.env.TILTYARD_TOKEN?.trim() || (saved?.url === url && saved.token);
  if (token) return remoteAt(url, token);
  throw new CommandError(
    'notAllowed',
    `You are not signed in to ${url}. Run \`tiltyard login\`, or set TILTYARD_TOKEN to an API key.`,
  );
}

/** `namesOf` gives a thing's id, then its names. The first kind that matches wins, in any case. */
export function findNamed<T>(
  kind: string,
  wanted: string,
  all: readonly T[],
  namesOf: (each: T) => string[],
) {
  const rankOf = (each: T) => namesOf(each).findIndex((name) => name.toLowerCase() === wanted.toLowerCase());
  const matches = all.filter((each) => rankOf(each) >= 0).toSorted((a, b) => rankOf(a) - rankOf(b));
  const [first] = matches;
  if (first === undefined)
    throw new CommandError('notFound', `There is no ${kind} called ${wanted} that you may open.`);
  const ids = matches.filter((each) => rankOf(each) === rankOf(first)).map((each) => namesOf(each)[0]);
  if (ids.length === 1) return first;
  throw new CommandError(
    'badInput',
    `More than one ${kind} is called ${wanted}. Give its id: ${ids.join(', ')}`,
  );
}

async function rangeIdOf({ call }: Remote, name: string) {
  const labs = await allPages(
    (paging) => call(listRanges, { ...paging, search: name.slice(0, 200) }),
    (reply) => reply.labs,
  );
  return findNamed('range', name, labs, ({ VpcId, Name }) => [VpcId, Name]).VpcId;
}

export const findRange = async (remote: Remote, wanted: string) =>
  remote.call(getRange, {
    vpcId: /^vpc-[\da-f]{20}$/.test(wanted) ? wanted : await rangeIdOf(remote, wanted),
  });

export const findSystem = ({ Systems }: Range, wanted: string) =>
  findNamed('system', wanted, Systems, ({ InstanceId, Hostname, Name }) => [InstanceId, Hostname, Name]);
