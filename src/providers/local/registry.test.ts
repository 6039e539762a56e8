import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { partsOfReference } from '../../contract/ranges/images/reference.ts';
import { createRegistryClient } from './registry.ts';

const blobs = new Map<string, string>();

function blob(content: string | object) {
  const text = typeof content === 'string' ? content : JSON.stringify(content);
  const digest = `sha256:${createHash('sha256').update(text).digest('hex')}`;
  blobs.set(digest, text);
  return { digest, size: text.length };
}

const layer = blob('the layer');
const index = blob({
  manifests: [
    {
      ...blob({ config: blob({}), layers: [blob('for another machine')] }),
      platform: { os: 'linux', architecture: 's390x' },
    },
    ...['amd64', 'arm64'].map((architecture) => ({
      ...blob({ config: blob({}), layers: [layer, layer] }),
      platform: { os: 'linux', architecture },
    })),
  ],
});

async function serve(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** As the large registries do, it wants a token and sends downloads on to a store. */
async function aRegistry({ tokensFromStore = false, spoil = (text: string) => text } = {}) {
  const atStore: object[] = [];
  const store = await serve(({ url, headers }, response) => {
    atStore.push(headers);
    response.end(spoil(blobs.get(url!.slice(1)) ?? ''));
  });
  const registry: string = await serve(({ url = '', headers }, response) => {
    const name = url.split('/').at(-1)!;
    const challenge = `Bearer realm="http://${tokensFromStore ? store : registry}/token",service="test"`;
    if (url === '/token?service=test&scope=repository%3Ateam%2Fapp%3Apull')
      response.end('{"token": "guest"}');
    else if (headers.authorization !== 'Bearer guest')
      response.writeHead(401, { 'www-authenticate': challenge }).end();
    else if (url.includes('/blobs/')) response.writeHead(307, { location: `http://${store}/${name}` }).end();
    else response.end(blobs.get(name === 'latest' ? index.digest : name));
  });
  async function pull(listed: string[]) {
    const folder = mkdtempSync(join(tmpdir(), 'tiltyard-pull-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    await createRegistryClient(listed).pull(`${registry}/team/app`, join(folder, 'image.tar'), {});
    return (file: string) => String(execFileSync('tar', ['-xOf', join(folder, 'image.tar'), file]));
  }
  return { registry, store, atStore, pull };
}

test("a pull takes this machine's image, and shows its token to the registry alone", async () => {
  const { registry, store, atStore, pull } = await aRegistry();
  const read = await pull([registry, store]);
  expect(JSON.parse(read('manifest.json'))[0].Layers.map(read)).toEqual(['the layer', 'the layer']);
  expect(atStore).toHaveLength(2);
  expect(JSON.stringify(atStore)).not.toContain('guest');
});

test.for([false, true])(
  'a registry cannot send the server to a private address (for a token: %s)',
  async (tokensFromStore) => {
    const { registry, atStore, pull } = await aRegistry({ tokensFromStore });
    await expect(pull([registry])).rejects.toThrow('127.0.0.1 is on a private network');
    await expect(pull([])).rejects.toThrow('127.0.0.1 is on a private network');
    expect(atStore).toEqual([]);
  },
);

test.for([
  ['arrived damaged', (text: string) => text.toUpperCase()],
  ['sent more than it should', (text: string) => text.repeat(2)],
] as const)('a download that is not what the manifest names fails: %s', async ([message, spoil]) => {
  const { registry, store, pull } = await aRegistry({ spoil });
  await expect(pull([registry, store])).rejects.toThrow(message);
});

test.for([
  ['nginx', 'docker.io', 'library/nginx', 'latest'],
  ['docker.io/team/app:1', 'docker.io', 'team/app', '1'],
  ['localhost:5000/app', 'localhost:5000', 'app', 'latest'],
  [`quay.example/a/b:1@${layer.digest}`, 'quay.example', 'a/b', layer.digest],
])('%s is read as container tools read it', ([reference, registry, repository, version]) => {
  expect(partsOfReference(reference!)).toEqual({ registry, repository, version });
});
