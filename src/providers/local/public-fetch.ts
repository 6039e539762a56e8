// A reference is a user's word for where the server should connect, and a registry can send it on to anywhere.
// So each address on the way is checked, and a connection goes to the very address that was checked.
import type { LookupAddress, LookupOptions } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { networkInterfaces } from 'node:os';
import { callbackify } from 'node:util';
import { Agent, EnvHttpProxyAgent, request } from 'undici';
import { contains, PRIVATE_BLOCKS, UNUSABLE_BLOCKS } from '../../contract/ranges/network/addresses.ts';

const MAX_REDIRECTS = 10;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

function isPrivate({ address, family }: LookupAddress) {
  const own = Object.values(networkInterfaces()).flatMap((list) => list ?? []);
  if (own.some((each) => each.address === address)) return true;
  return family === 4
    ? [...PRIVATE_BLOCKS, ...UNUSABLE_BLOCKS].some((block) => contains(block, address))
    : !/^[23]\w{3}:/.test(address);
}

async function publicAddressesOf(hostname: string, options: LookupOptions) {
  const found = await lookup(hostname.replaceAll(/[[\]]/g, ''), { ...options, all: true }).catch(() => {
    throw new Error(`${hostname} could not be found`);
  });
  if (found.some(isPrivate))
    throw new Error(
      `${hostname} is on a private network. The operator can allow it, with its port, in TILTYARD_PRIVATE_REGISTRIES`,
    );
  return found;
}

/** Gives a GET that reaches only public hosts over HTTPS, and the `listed` ones (`host:port`) in any way. */
export function createPublicFetch(listed: readonly string[]) {
  const toListed = new Agent({ connect: { rejectUnauthorized: false } });
  const toPublic = new EnvHttpProxyAgent({
    connect: { lookup: callbackify(publicAddressesOf), autoSelectFamily: true },
  });

  async function dispatcherFor({ host, hostname, port, protocol }: URL) {
    const withPort = `${hostname}:${port || (protocol === 'http:' ? 80 : 443)}`;
    if (listed.includes(host) || listed.includes(withPort)) return toListed;
    // The dispatcher looks up neither an address in figures nor what goes through the operator's proxy.
    await publicAddressesOf(hostname, {});
    if (protocol !== 'https:') throw new Error(`${host} does not use HTTPS`);
    return toPublic;
  }

  return async function get(first: URL, headers: Record<string, string>, signal: AbortSignal | undefined) {
    for (let [url, hops] = [first, 0]; hops <= MAX_REDIRECTS; hops += 1) {
      const dispatcher = await dispatcherFor(url);
      // A token is for the host that asked for it.
      const response = await request(url, {
        dispatcher,
        signal,
        headers: url.origin === first.origin ? headers : {},
      });
      const { location } = response.headers;
      if (!REDIRECTS.has(response.statusCode) || typeof location !== 'string') return response;
      await response.body.dump();
      url = new URL(location, url);
    }
    throw new Error(`${first.host} redirects in a circle`);
  };
}
