import { expect, test } from 'vitest';
import { archiveOf } from '../../../../test/support/archives.ts';
import { playOf, sendPlaybook } from '../../../../test/support/playbooks.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { getPlaybook } from '../../../contract/ranges/playbooks/endpoints.ts';

const server = useTestServer();

test('a replacement runs the file that was chosen, and never another one unasked', async () => {
  const { call, token } = await server.addUser({ isManager: true });
  const send = (paths: string[], fields: object) =>
    sendPlaybook(
      { url: server.url, token },
      archiveOf(
        'zip',
        paths.map((path) => [path, playOf(path, [])]),
      ),
      fields,
    );
  const { PlaybookId } = await send(['site.yml', 'web.yml'], { Entry: 'web.yml' });
  const entry = async () => (await call(getPlaybook, { id: PlaybookId })).Entry;

  await send(['site.yml', 'web.yml', 'db.yml'], { PlaybookId });
  expect(await entry()).toBe('web.yml');
  expect(JSON.stringify(await send(['site.yml'], { PlaybookId }))).toContain('no longer has web.yml');
  await send(['site.yml', 'db.yml'], { PlaybookId, Entry: 'db.yml' });
  expect(await entry()).toBe('db.yml');
});
