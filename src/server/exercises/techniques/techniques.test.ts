import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { useTestServer } from '../../../../test/support/server.ts';
import * as api from '../../../contract/exercises/flags/techniques.ts';

const server = useTestServer();

const pattern = (id: string, name: string, more = {}) => ({
  type: 'attack-pattern',
  name,
  external_references: [
    { source_name: 'capec', external_id: 'CAPEC-1' },
    { source_name: 'mitre-attack', external_id: id },
  ],
  ...more,
});

const BUNDLE = JSON.stringify({
  type: 'bundle',
  objects: [
    pattern('T9002.001', 'Second', { revoked: false }),
    pattern('T9001', 'First'),
    pattern('T9003', 'Revoked', { revoked: true }),
    pattern('T9004', 'Deprecated', { x_mitre_deprecated: true }),
    pattern('T9005', 'A mitigation', { type: 'course-of-action' }),
  ],
});
const CURRENT = {
  Imported: true,
  Techniques: [
    { Id: 'T9001', Name: 'First' },
    { Id: 'T9002.001', Name: 'Second' },
  ],
};

test('an upload replaces the list with its current techniques, and a bad file leaves it alone', async () => {
  const { call, token } = await server.addUser({ isOperator: true });
  async function upload(text: string) {
    const body = new FormData();
    body.append('file', new Blob([text]));
    return (
      await fetch(`${server.url}/api/techniques/upload`, {
        method: 'POST',
        headers: { authorization: `Bearer ${token}` },
        body,
      })
    ).json();
  }

  expect(await upload(BUNDLE)).toEqual({ result: 'success', Count: 2 });
  for (const bad of ['<html>', '{"objects": []}', 'null'])
    expect(await upload(bad)).toMatchObject({ code: 'invalid_input' });
  expect(await call(api.listTechniques, {})).toMatchObject(CURRENT);

  await call(api.resetTechniques, {});
  expect((await call(api.listTechniques, {})).Techniques).toContainEqual({ Id: 'T1566', Name: 'Phishing' });
});

test('the list can be downloaded from an address', async () => {
  const mirror = createServer(({ url }, response) =>
    response.writeHead(url === '/attack.json' ? 200 : 404).end(BUNDLE),
  );
  await once(mirror.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void mirror.close());
  const base = `http://127.0.0.1:${(mirror.address() as AddressInfo).port}`;
  const { call } = await server.addUser({ isOperator: true });

  await expect(call(api.fetchTechniques, { url: `${base}/gone` })).rejects.toThrow('it answered 404');
  await call(api.fetchTechniques, { url: `${base}/attack.json` });
  expect(await call(api.listTechniques, {})).toMatchObject(CURRENT);
});
