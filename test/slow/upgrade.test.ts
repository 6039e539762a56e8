// What a release stored opens whole in this version. The release itself writes it here, on real machines.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { type Client, createClient } from '../../src/contract/client.ts';
import { exportEvent } from '../../src/contract/exchange/bundles/endpoints.ts';
import {
  createEvent,
  getEvent,
  updateEvent,
  updateEventFlags,
} from '../../src/contract/exercises/events/endpoints.ts';
import { addParticipant, addTeam } from '../../src/contract/exercises/events/teams.ts';
import { listSubmissions } from '../../src/contract/exercises/scoring/control.ts';
import { getScores, submitFlag } from '../../src/contract/exercises/scoring/endpoints.ts';
import { getTemplate } from '../../src/contract/library/templates/endpoints.ts';
import { signIn } from '../../src/contract/people/auth/endpoints.ts';
import { saveApp } from '../../src/contract/ranges/apps/endpoints.ts';
import { launchRange } from '../../src/contract/ranges/lifecycle/endpoints.ts';
import { listScripts, saveScript } from '../../src/contract/ranges/scripts/endpoints.ts';
import { revertToSnapshot } from '../../src/contract/ranges/snapshots/endpoints.ts';
import { createVpnConfig, downloadVpnConfig } from '../../src/contract/ranges/vpn/endpoints.ts';
import { packagePath } from '../../src/os/package-root.ts';
import { fetchBundle, sendBundle } from '../support/bundles.ts';
import { documentsOf } from '../support/documents.ts';
import { HOUR_MS, TWO_FLAGS } from '../support/events.ts';
import {
  asRoot,
  hostingMissing,
  type Installation,
  OPERATOR,
  startInstallation,
} from '../support/installation.ts';
import { createDatabase, postgresMissing, startPostgres } from '../support/postgres.ts';
import { blankRange, finished, openRange } from '../support/ranges.ts';
import { buildRelease, RELEASES } from '../support/release.ts';
import { requires } from '../support/requirements.ts';
import { scratchFolder } from '../support/scratch.ts';
import { dynamicFlag, TARGET, teamRangesOf } from '../support/team-ranges.ts';
import { rangeFrom, snapshotOf, templateOf } from '../support/templates.ts';
import { until } from '../support/waiting.ts';

let postgres: Awaited<ReturnType<typeof startPostgres>>;

if (requires(hostingMissing() ?? postgresMissing())) {
  beforeAll(async () => void (postgres = await startPostgres({ durable: false })));
  afterAll(() => postgres.stop());
}

/** A lab with its template, an event in mid-play, and the Introductory Range with its launch variables. */
async function fill(call: Client) {
  const lab = await blankRange(call);
  const { VpcId } = lab;
  const InstanceId = await lab.add({ Name: 'target', IpAddress: TARGET });
  await lab.output(InstanceId, 'echo from the template >/root/note');
  await call(saveScript, { VpcId, InstanceId, Source: 'echo ran >>/root/launches' });
  await call(saveApp, { VpcId, AppName: 'Wiki', Url: 'http://target/' });
  const documentId = await documentsOf(call, { vpcId: VpcId }).upload('the handout');
  const vpn = { vpcId: VpcId, custName: 'Laptop', certType: 'UNIX', certAccess: 'admin' } as const;
  const { UUID } = await call(createVpnConfig, vpn);
  const templateId = await templateOf(call, VpcId);
  const SnapId = await snapshotOf(call, VpcId, InstanceId);
  await lab.output(InstanceId, 'echo after the snapshot >/root/note; echo still up >/run/boot');

  const [start, end] = [-1, 1].map((hours) => new Date(Date.now() + hours * HOUR_MS).toISOString());
  const { EventId: eventId } = await call(createEvent, { name: 'Finals', start: start!, end: end! });
  await call(updateEvent, { eventId, templateId });
  await call(updateEventFlags, {
    eventId,
    flags: [...TWO_FLAGS, dynamicFlag('Own', 'echo "{{FLAG}}" >/root/flag')],
  });
  const { TeamId: teamId } = await call(addTeam, { eventId, name: 'Blue' });
  await call(addParticipant, { eventId, teamId, email: OPERATOR.email });
  const teams = teamRangesOf(call, eventId);
  await teams.act('launch');
  const blue = await openRange(call, (await teams.reach('Ready'))[0]!.VpcId!);
  const planted = (await blue.read()).Systems.find(({ Name }) => Name === 'target')!.InstanceId;
  for (const flag of ['flag{wrong}', 'flag{foothold}']) await call(submitFlag, { eventId, flag });

  const introduced = await finished(
    call,
    call(launchRange, { type: 'intro', Variables: { domain_name: 'acme.lab' } }),
  );
  const intro = await openRange(call, introduced.VpcId);
  const introTemplateId = await templateOf(call, intro.VpcId, { name: 'Introduction' });

  const read = async () => ({
    networks: await Promise.all(
      [lab, blue, intro].map(async (range) => {
        const { Name, Subnets, Systems, LabApps } = await range.read();
        const systems = Systems.map((system) => [system.InstanceId, system.Name, system.NetworkInterfaces]);
        return { Name, Subnets, LabApps, systems };
      }),
    ),
    scripts: await call(listScripts, { VpcId }),
    document: await documentsOf(call, { vpcId: VpcId }).read(documentId),
    vpnKey: /<key>.*<\/key>/s.exec(atob((await call(downloadVpnConfig, { vpcId: VpcId, UUID })).config))![0],
    template: { ...(await call(getTemplate, { id: templateId })), Markdown: undefined },
    flags: (await call(getEvent, { eventId })).Flags,
    scores: (await call(getScores, { eventId })).Scores,
    submissions: (await call(listSubmissions, { eventId })).Submissions,
  });
  const stored = await read();

  async function expectWhole() {
    for (const range of [lab, blue, intro])
      await until('the range runs', async () => (await range.read()).State === 'Running');
    expect(await read()).toMatchObject(stored);
    const flag = await until('the team is back', () =>
      blue.output(planted, 'cat /root/flag').catch(() => undefined),
    );
    expect(await call(submitFlag, { eventId, flag })).toMatchObject({ FlagStatus: 'new' });
    const note = () => lab.output(InstanceId, 'cat /root/note');
    expect(await until('the lab is back', () => note().catch(() => undefined))).toBe('after the snapshot');
    await finished(call, call(revertToSnapshot, { VpcId, InstanceId, SnapId }));
    expect(await note()).toBe('from the template');
    await expectLab(call, templateId);

    const copy = await rangeFrom(call, introTemplateId, { Variables: { domain_name: 'acme.lab' } });
    expect(await copy.output((await copy.systemIds())[1]!, 'curl -sS -m 10 files')).toContain('finance/');
  }
  return { eventId, expectWhole, bootMark: () => lab.output(InstanceId, 'cat /run/boot') };
}

async function expectLab(call: Client, templateId: string) {
  const copy = await rangeFrom(call, templateId);
  expect(await copy.output((await copy.systemIds())[0]!, 'cat /root/note /root/launches')).toBe(
    'from the template\nran',
  );
  expect((await copy.read()).LabApps).toMatchObject([{ Name: 'Wiki' }]);
  expect(JSON.stringify(await documentsOf(call, { vpcId: copy.VpcId }).list())).toContain('notes.txt');
}

describe.for(RELEASES)('what %s wrote', (commit) => {
  test.for(['the embedded database', 'PostgreSQL'])(
    'on %s opens in place with its ranges running, and as a backup and a bundle on the other database',
    { timeout: 900_000 },
    async (kind) => {
      const urls = ['', await createDatabase(postgres.url)];
      const [own, other] = kind === 'PostgreSQL' ? urls.toReversed() : urls;
      const settings = { TILTYARD_DATA: await scratchFolder('installation'), DATABASE_URL: own };
      const backups = await scratchFolder('backups');
      let installation: Installation = await startInstallation(settings, await buildRelease(commit));
      onTestFinished(async () => {
        await installation.remove();
        await asRoot('rm', '-rf', backups);
      });
      await installation.hostReady();

      // The release's own sign-in serves throughout.
      const { token } = await installation.call(signIn, OPERATOR);
      const call: Client = (...args) => createClient({ baseUrl: installation.url, token })(...args);
      const { eventId, expectWhole, bootMark } = await fill(call);
      const bundle = await fetchBundle(await call(exportEvent, { eventId }));
      await installation.cli('backup', join(backups, 'old'));

      await installation.kill('SIGTERM');
      installation = await startInstallation(settings);
      await installation.hostReady();
      expect(await bootMark()).toBe('still up');
      await expectWhole();

      await installation.remove();
      const restored = { TILTYARD_DATA: await scratchFolder('installation'), DATABASE_URL: other };
      await promisify(execFile)(
        process.execPath,
        [packagePath('bin/tiltyard.js'), 'restore', join(backups, 'old')],
        {
          env: { ...process.env, ...restored },
        },
      );
      installation = await startInstallation(restored);
      await installation.hostReady();
      await expectWhole();

      const imported = await sendBundle(installation, bundle, { Name: 'Again' });
      expect(imported.LeftOut).toEqual([expect.stringContaining('teams'), expect.stringContaining('dates')]);
      const { Flags } = await call(getEvent, { eventId: imported.Id });
      expect(Flags!.map(({ Name }) => Name)).toEqual(['Foothold', 'Root', 'Own']);
      await expectLab(call, imported.TemplateId!);
    },
  );
});
