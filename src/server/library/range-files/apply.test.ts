import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { playOf, sendPlaybook } from '../../../../test/support/playbooks.ts';
import { filesOf, SMALL_RANGE } from '../../../../test/support/range-files.ts';
import { ended, openRange } from '../../../../test/support/ranges.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import * as api from '../../../contract/library/range-files/endpoints.ts';
import { packTar } from '../../../os/tar.ts';
import { wholeScript } from '../../ranges/model/parts.ts';
import { scriptOf, systemsOf } from '../../ranges/model/systems.ts';

const server = useTestServer();

const fileWith = (system: object, more = {}) =>
  filesOf({
    'range.yaml': stringify({
      ...parse(SMALL_RANGE),
      systems: [{ hostname: 'box', image: 'debian', ...system }],
    }),
    ...more,
  });

async function launched(Files: api.SourceFiles, user?: Awaited<ReturnType<typeof server.addUser>>) {
  const { call } = user ?? (await server.addUser({ isManager: true }));
  const { VpcId = '', OperationId = '' } = await call(api.launchRangeFile, { Files });
  await ended(call, { OperationId });
  const box = async () => (await systemsOf(server.services.db, VpcId)).find(({ adminBox }) => !adminBox)!;
  const apply = (again: api.SourceFiles) => call(api.applyRangeFile, { VpcId, Files: again });
  return {
    ...(await openRange(call, VpcId)),
    box,
    apply,
    exported: () => call(api.exportRangeFile, { VpcId }),
  };
}

test('cached credentials keep their passwords when others are added, removed or moved', async () => {
  const [ada, bo, cy] = ['ada', 'bo', 'cy'].map((username) => ({ username }));
  const boByRdp = { ...bo, protocol: 'rdp' };
  const cachedCredentials = [ada, bo, boByRdp, cy].map((entry, index) => ({
    ...entry,
    password: `p${index}`,
  }));
  const range = await launched(fileWith({ cachedCredentials }));

  await range.apply(
    fileWith({ cachedCredentials: [{ username: 'new' }, cy, boByRdp, { ...bo, port: 2222 }] }),
  );
  const { cached } = (await range.box()).credentials;
  expect(
    cached.map(({ sealedPassword }) => sealedPassword && server.services.secrets.open(sealedPassword)),
  ).toEqual([undefined, 'p3', 'p2', 'p1']);
});

test('an export holds an uploaded playbook, or says that it does not', async () => {
  const user = await server.addUser({ isManager: true });
  const upload = async (Name: string, content: Buffer) => {
    const site = { path: 'site.yml', content: Buffer.from(playOf(Name, [])) };
    const archive = await packTar([site, { path: 'files/a', content }]);
    expect(await sendPlaybook({ url: server.url, token: user.token }, archive, { Name })).toMatchObject({
      result: 'success',
    });
  };
  await upload('Text', Buffer.from('Hello'));
  await upload('Binary', Buffer.from([0xff, 0xfe, 0]));
  const range = await launched(fileWith({ playbooks: [{ catalog: 'Text' }, { catalog: 'Binary' }] }), user);

  const { File, Warnings } = await range.exported();
  expect(parse(File).systems[0].playbooks).toEqual([
    { entry: 'site.yml', files: { 'site.yml': playOf('Text', []), 'files/a': 'Hello' } },
    { catalog: 'Binary' },
  ]);
  expect(Warnings).toEqual([expect.stringMatching(/Binary .* only named/)]);
  expect((await range.apply(filesOf({ 'range.yaml': File }))).Changes).toEqual([]);
});

test.each([{ run: 'echo hi' }, { setup: { run: 'echo hi' } }])(
  'a system whose files and script were stored as one keeps its disk under %j',
  async (script) => {
    const motd = { 'web/etc/motd': 'Hello\n', "web/it's": '#!/bin/sh\n' };
    const range = await launched(fileWith({ files: 'web', run: 'echo hi' }, motd));
    const box = await range.box();
    await server.services.db
      .updateTable('launchScripts')
      .set({ setup: '', source: wholeScript(scriptOf(box)!) })
      .where('systemId', '=', box.id)
      .execute();

    const Files = fileWith({ files: 'web', ...script }, motd);
    expect((await range.apply(Files)).Changes).toMatchObject([
      { Action: 'change', Reasons: ['setup changed'] },
    ]);
    expect(await range.box()).toMatchObject({ id: box.id, scriptSource: 'run' in script ? 'echo hi' : '' });
    expect((await range.apply(Files)).Changes).toEqual([]);
  },
);
