// Images are pulled by the unprivileged server. The root daemon only ever gets an archive, which it unpacks in a sandbox.
// skopeo does not do the pulling, since it follows a registry's redirects to loopback whatever proxy it is given.
import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import pLimit from 'p-limit';
import { z } from 'zod';
import { partsOfReference } from '../../contract/ranges/images/reference.ts';
import { MEGABYTE } from '../../contract/units.ts';
import { messageOf } from '../../os/errors.ts';
import { run, type RunOptions } from '../../os/run.ts';
import { createPublicFetch } from './public-fetch.ts';

const MAX_DOCUMENT_BYTES = 4 * MEGABYTE;
const LAYERS_AT_ONCE = 6;
const ARCHITECTURE = process.arch === 'x64' ? 'amd64' : process.arch;

const MANIFEST_TYPES = [
  'application/vnd.oci.image.index.v1+json',
  'application/vnd.oci.image.manifest.v1+json',
  'application/vnd.docker.distribution.manifest.list.v2+json',
  'application/vnd.docker.distribution.manifest.v2+json',
].join(', ');

const blob = z.object({ digest: z.string().regex(/^sha256:[\da-f]{64}$/), size: z.int().nonnegative() });
const platform = z.object({ os: z.string(), architecture: z.string() });
const imageManifest = z.object({ config: blob, layers: z.array(blob).max(256) });
const imageIndex = z.object({ manifests: z.array(blob.extend({ platform: platform.optional() })) });
const tokenReply = z.object({ token: z.string().optional(), access_token: z.string().optional() });
const errorReply = z.object({ errors: z.array(z.object({ message: z.string() })) });

/** Passes the bytes on, and fails on too many of them or on another digest than the one asked for. */
async function* checked(body: AsyncIterable<Buffer>, { size, digest }: { size: number; digest?: string }) {
  const hash = createHash('sha256');
  let received = 0;
  for await (const chunk of body) {
    received += chunk.length;
    if (received > size) throw new Error('the registry sent more than it should');
    hash.update(chunk);
    yield chunk;
  }
  if (digest && `sha256:${hash.digest('hex')}` !== digest) throw new Error(`${digest} arrived damaged`);
}

async function readDocument(body: AsyncIterable<Buffer>, digest?: string): Promise<unknown> {
  const text = String(await buffer(checked(body, { size: MAX_DOCUMENT_BYTES, digest })));
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** `privateRegistries` may be on the host's own networks, and may speak plain HTTP. */
export function createRegistryClient(privateRegistries: readonly string[]) {
  const get = createPublicFetch(privateRegistries);

  /** Most registries want a token even from a caller without an account. */
  async function anonymousToken(challenge: string, repository: string, signal: AbortSignal | undefined) {
    const [realm, service] = ['realm', 'service'].map(
      (name) => new RegExp(`${name}="([^"]*)"`, 'i').exec(challenge)?.[1],
    );
    if (!/^bearer /i.test(challenge) || !realm) throw new Error('the registry wants a sign-in');
    const url = new URL(realm);
    if (service) url.searchParams.set('service', service);
    url.searchParams.set('scope', `repository:${repository}:pull`);
    const reply = tokenReply.safeParse(await readDocument((await get(url, {}, signal)).body)).data;
    return reply?.token ?? reply?.access_token;
  }

  function openRepository(reference: string, signal: AbortSignal | undefined) {
    const { registry, repository, version } = partsOfReference(reference);
    const host = registry === 'docker.io' ? 'registry-1.docker.io' : registry;
    const headers: Record<string, string> = { accept: MANIFEST_TYPES };
    const over = (scheme: string, path: string) =>
      get(new URL(`${scheme}://${host}/v2/${repository}/${path}`), headers, signal);
    const ask = (path: string) =>
      over('https', path).catch((error: unknown) => {
        const speaksNoTls = /^(ERR_SSL_|EPROTO|ECONNREFUSED|ECONNRESET)/.test(
          (error as NodeJS.ErrnoException).code ?? '',
        );
        if (speaksNoTls && privateRegistries.includes(registry)) return over('http', path);
        throw error;
      });

    async function read(path: string) {
      let response = await ask(path);
      if (response.statusCode === 401) {
        await response.body.dump();
        const token = await anonymousToken(String(response.headers['www-authenticate']), repository, signal);
        headers.authorization = `Bearer ${token}`;
        response = await ask(path);
      }
      if (response.statusCode === 200) return response.body;
      const said = errorReply.safeParse(await readDocument(response.body)).data?.errors[0]?.message;
      throw new Error(said?.slice(0, 200) ?? `the registry answered ${response.statusCode}`);
    }

    const readManifest = async (name: string) =>
      readDocument(await read(`manifests/${name}`), name.startsWith('sha256:') ? name : undefined);

    async function manifest() {
      const first = await readManifest(version);
      const choices = imageIndex.safeParse(first).data?.manifests;
      const own = choices?.find(
        (each) => each.platform?.os === 'linux' && each.platform.architecture === ARCHITECTURE,
      );
      if (choices && !own) throw new Error(`it has no image for linux on ${ARCHITECTURE}`);
      const image = imageManifest.safeParse(own ? await readManifest(own.digest) : first).data;
      if (!image) throw new Error('it is not a container image in the OCI or Docker 2 format');
      return image;
    }
    return { manifest, read };
  }

  /** Writes the archive as `docker save` does. Layers stay compressed. */
  async function pull(reference: string, archive: string, { signal, onLine }: RunOptions) {
    const failed = new AbortController();
    const { manifest, read } = openRepository(
      reference,
      AbortSignal.any([failed.signal, ...(signal ? [signal] : [])]),
    );
    const { config, layers } = await manifest();
    const folder = join(dirname(archive), 'blobs');
    await mkdir(folder);

    const fileOf = ({ digest }: z.infer<typeof blob>) => digest.slice('sha256:'.length);
    const blobs = new Map([config, ...layers].map((each) => [fileOf(each), each]));
    const limit = pLimit(LAYERS_AT_ONCE);
    async function download(file: string, wanted: z.infer<typeof blob>) {
      const body = await read(`blobs/${wanted.digest}`);
      onLine?.(`Downloading ${file.slice(0, 12)} (${Math.ceil(wanted.size / MEGABYTE)} MB)`);
      await pipeline(checked(body, wanted), createWriteStream(join(folder, file)));
    }
    await Promise.all(
      [...blobs].map((entry) => limit(download, ...entry).catch((error: unknown) => failed.abort(error))),
    );
    failed.signal.throwIfAborted();

    await writeFile(
      join(folder, 'manifest.json'),
      JSON.stringify([{ Config: fileOf(config), Layers: layers.map(fileOf) }]),
    );
    await run(['tar', '--create', '--remove-files', `--file=${archive}`, 'manifest.json', ...blobs.keys()], {
      cwd: folder,
      signal,
    });
  }

  const naming = (reference: string) => (error: unknown) => {
    throw new Error(`${reference} could not be read: ${messageOf(error)}`);
  };

  return {
    async check(reference: string, signal: AbortSignal) {
      await openRepository(reference, signal).manifest().catch(naming(reference));
    },
    pull: (reference: string, archive: string, options: RunOptions) =>
      pull(reference, archive, options).catch(naming(reference)),
  };
}
