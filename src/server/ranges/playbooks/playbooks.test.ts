import { expect, test } from 'vitest';
import { archiveOf } from '../../../../test/support/archives.ts';
import { playbooksOn, playOf, sendPlaybook } from '../../../../test/support/playbooks.ts';
import { blankRange, ended, finished, openRange } from '../../../../test/support/ranges.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { rangeFrom, templateOf } from '../../../../test/support/templates.ts';
import { launchRange, retryRange, setPower } from '../../../contract/ranges/lifecycle/endpoints.ts';
import * as api from '../../../contract/ranges/playbooks/endpoints.ts';
import { readArchive } from '../../platform/files/archives.ts';
import { collectPlaybooks } from './contents.ts';
import { awaitPlaybookJob, startPlaybookJob } from './jobs.ts';
import { ARCHIVE_LIMITS } from './read-playbook.ts';

const server = useTestServer();

const REPORT = 'system-report';
const WELL = { output: 'TARGET : ok=1', exitCode: 0 };
const BADLY = { output: 'TASK [Mend] ****\nfatal: [box]: FAILED! =>\nbox : ok=0', exitCode: 2 };

async function manager() {
  server.provider.ansible = WELL;
  const user = await server.addUser({ isManager: true });
  const send = (content: any, fields?: any) =>
    sendPlaybook({ url: server.url, token: user.token }, content, fields);
  return { ...user, send };
}

async function withSystem() {
  const user = await manager();
  const range = await blankRange(user.call);
  const InstanceId = await range.add();
  return { ...user, range, InstanceId, jobs: playbooksOn(user.call, range.VpcId, InstanceId) };
}

const holdPlaybooks = () => server.provider.hold(({ verb }) => verb === 'runPlaybook');

/** A file of the job that the provider was last given. */
async function lastJobFile(path: string) {
  const files = await readArchive(server.provider.playbookJobs.at(-1)!.input, ARCHIVE_LIMITS);
  return files.find((file) => file.path === path)!.content;
}

test('Ansible is told which shell answers on a system', async () => {
  const { InstanceId, jobs } = await withSystem();
  const shellOf = async () => {
    await jobs.run(REPORT);
    const { hosts } = JSON.parse((await lastJobFile('inventory.json')).toString()).all;
    return Object.values<any>(hosts).map(({ ansible_host: _address, ...shell }) => shell);
  };
  expect(await shellOf()).toEqual([{ ansible_shell_executable: 'sh' }]);
  await server.services.db
    .updateTable('systems')
    .set({ os: 'Windows Server 2025' })
    .where('id', '=', InstanceId)
    .execute();
  expect(await shellOf()).toEqual([{ ansible_shell_type: 'cmd' }]);
});

test('a playbook is read as its editor saved it, and describes itself', async () => {
  const { call, send } = await manager();
  const text =
    '---\n# Says hello\n#   to all.\n- name: Héllo\n  hosts: all\n  vars: {mode: 0755, who: !unsafe me, list: [1], made: "{{ x }}"}\n';
  const { PlaybookId: id } = await send(Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le'));
  expect(await call(api.getPlaybook, { id })).toMatchObject({
    Name: 'Héllo',
    Description: 'Says hello to all.',
    File: text,
    Variables: [
      { Name: 'mode', Default: '0755' },
      { Name: 'who', Default: 'me' },
    ],
  });

  const stranger = await manager();
  await expect(stranger.call(api.getPlaybook, { id })).rejects.toMatchObject({ code: 'not_found' });
  expect(await stranger.send(text, { PlaybookId: id })).toMatchObject({ code: 'not_found' });
  expect(await send(text, { PlaybookId: REPORT })).toMatchObject({ code: 'forbidden' });
  expect(await send(text)).toMatchObject({ fields: { Name: 'There is already a playbook called Héllo' } });
});

test('what cannot be run is refused with the reason, and an archive is searched for its playbook', async () => {
  const { call, send } = await manager();
  const two = archiveOf('tar.gz', [
    ['lab/web.yml', playOf('Web', [])],
    ['lab/db.yml', playOf('Database', [])],
    ['lab/requirements.yml', 'roles: []'],
  ]);
  for (const [content, message] of [
    ['', 'is not a playbook'],
    ['- name: A task\n  ping:', 'is not a playbook'],
    ['- hosts: all\n\ttasks: []', 'at line 2'],
    [Buffer.from([0xff, 0, 1]), 'is not UTF-8 text'],
    ['- hosts: all', 'must have a name'],
    [Buffer.alloc(10 * 2 ** 20 + 1), 'at most 10 MB'],
    [two, 'Say which to run: web.yml, db.yml'],
  ] as const)
    expect((await send(content)).message).toContain(message);

  const { PlaybookId: id } = await send(two, { Entry: 'lab/db.yml' });
  expect(await call(api.getPlaybook, { id, path: 'requirements.yml' })).toMatchObject({
    Name: 'Database',
    Entry: 'db.yml',
    Paths: ['db.yml', 'requirements.yml', 'web.yml'],
    File: 'roles: []',
  });
});

test('jobs take turns, and end when they are cancelled or their system stops', async () => {
  const { call, range, InstanceId, jobs, userId } = await withSystem();
  const held = holdPlaybooks();
  const [first, second, third] = [
    await jobs.start(REPORT),
    await jobs.start(REPORT),
    await jobs.start(REPORT),
  ];
  await held.reached;
  expect((await jobs.history()).map(({ Status }) => Status)).toEqual(['Pending', 'Pending', 'Running']);

  await jobs.cancel(first);
  await expect.poll(() => jobs.read(second)).toMatchObject({ Status: 'Running', Output: 'box : ok=1\n' });
  await finished(call, call(setPower, { VpcId: range.VpcId, InstanceIds: [InstanceId], Power: 'off' }));
  held.release();
  expect([await jobs.end(first), await jobs.end(second), await jobs.end(third)]).toMatchObject([
    { Status: 'Failed', Failure: `Cancelled by ${userId}`, Duration: expect.any(Number) },
    { Status: 'Failed', Failure: expect.stringContaining('interrupted') },
    { Status: 'Failed', Failure: 'Not run, because the system is not running' },
  ]);
  await expect(jobs.start(REPORT)).rejects.toThrow('The system is stopped');
});

test('a job that a crash cut short fails and is not replayed, and the next one runs', async () => {
  const { range, InstanceId: systemId, jobs } = await withSystem();
  server.provider.setAvailable(false);
  const request = { rangeId: range.VpcId, systemId, playbookId: REPORT, variables: { secret: 'hunter2' } };
  const [lost, next] = [
    await startPlaybookJob(server.services, request),
    await startPlaybookJob(server.services, request),
  ];
  const row = await server.services.db
    .updateTable('playbookJobs')
    .set({ status: 'Running' })
    .where('id', '=', lost)
    .returningAll()
    .execute();
  expect(JSON.stringify(row)).not.toContain('hunter2');
  await server.restart();
  server.provider.setAvailable(true);

  expect(await awaitPlaybookJob(server.services, next)).toMatchObject({ Status: 'Completed' });
  expect(await jobs.read(lost)).toMatchObject({
    Status: 'Failed',
    Failure: expect.stringContaining('interrupted'),
  });
  expect(server.provider.playbookJobs.map(({ id }) => id)).not.toContain(lost);
  expect(await jobs.repeat(lost)).toMatchObject({ Status: 'Completed' });
  expect(String(await lastJobFile('variables.json'))).toContain('hunter2');
});

test("an organisation's switch closes the catalog, and a job is only its own range's", async () => {
  const { call, send, range, InstanceId, jobs, organisationId } = await withSystem();
  const { JobId: jobId } = await jobs.run(REPORT);
  const other = await withSystem();
  await expect(other.jobs.read(jobId)).rejects.toMatchObject({ code: 'not_found' });
  await expect(other.jobs.start(REPORT, { instanceId: InstanceId })).rejects.toMatchObject({
    code: 'system_not_found',
  });
  await expect(jobs.start(REPORT, { Variables: { ansible_user: 'x' } })).rejects.toThrow(
    'cannot begin with ansible_',
  );
  expect((await range.system(InstanceId)).Playbooks).toContainEqual({
    PlaybookId: REPORT,
    Name: 'System report',
  });

  await server.services.db
    .updateTable('organisations')
    .set({ ansiblePlaybooks: false })
    .where('id', '=', organisationId)
    .execute();
  expect((await range.system(InstanceId)).Playbooks).toEqual([]);
  await expect(call(api.listPlaybooks, {})).rejects.toThrow('turned off');
  await expect(jobs.start(REPORT)).rejects.toThrow('turned off');
  expect((await send(playOf('New', []))).message).toContain('turned off');
});

test('a template keeps its playbooks, which run before the original is taken and hold it up if they fail', async () => {
  const { call, send, range, InstanceId } = await withSystem();
  const { PlaybookId } = await send(playOf('Prepare', [{ raw: 'first version' }]));
  const Playbooks = [{ PlaybookId }, { PlaybookId: REPORT }];
  await call(api.saveLaunchPlaybooks, { VpcId: range.VpcId, InstanceId, Playbooks });
  const LabId = await templateOf(call, range.VpcId);
  await send(playOf('Prepare', [{ raw: 'second version' }]), { PlaybookId });
  const playbookRun = async () =>
    String((await readArchive(await lastJobFile('playbook.tar.gz'), ARCHIVE_LIMITS))[0]!.content);

  server.provider.ansible = BADLY;
  const launch = await call(launchRange, { LabId });
  expect(await ended(call, launch)).toMatchObject({
    Status: 'failed',
    Failure: 'box: Its playbook Prepare failed',
  });
  expect(await playbookRun()).toContain('first version');
  const copy = await openRange(call, launch.VpcId);
  const box = async () => (await copy.read()).Systems.find(({ AdminBox }) => !AdminBox)!;
  expect(await box()).toMatchObject({
    State: 'running',
    OriginalSnap: 'needed',
    FailedPlaybook: { Name: 'Prepare' },
  });
  const jobs = playbooksOn(call, copy.VpcId, (await box()).InstanceId);
  expect((await jobs.history()).map(({ Failure }) => Failure)).toEqual([
    'Not run, because an earlier playbook failed',
    'The task "Mend" failed',
  ]);

  await send(playOf('Prepare', [{ raw: 'third version' }]), { PlaybookId });
  server.provider.ansible = WELL;
  const held = holdPlaybooks();
  server.provider.setAvailable(false);
  const queuedEarlier = await jobs.start(REPORT);
  const retry = await call(retryRange, { VpcId: copy.VpcId });
  server.provider.setAvailable(true);
  await held.reached;
  expect(await playbookRun()).toContain('third version');
  expect(await box()).toMatchObject({ State: 'configuring', OriginalSnap: 'needed' });
  held.release();
  await finished(call, retry);
  expect(await jobs.end(queuedEarlier)).toMatchObject({ Status: 'Completed' });
  expect(await box()).not.toHaveProperty('OriginalSnap');
  expect(await box()).not.toHaveProperty('FailedPlaybook');

  await call(api.deletePlaybook, { id: PlaybookId });
  const stored = async () =>
    (await server.services.db.selectFrom('playbookContents').select('id').execute()).length;
  const before = await stored();
  server.advanceClock(25 * 60 * 60_000);
  await collectPlaybooks.run(server.services, {});
  server.advanceClock(-25 * 60 * 60_000);
  // Only the second version is named by nothing.
  expect(await stored()).toBe(before - 1);
  const again = await rangeFrom(call, LabId);
  const history = await playbooksOn(call, again.VpcId, (await again.systemIds())[0]!).history();
  expect(history).toMatchObject([
    { PlaybookName: 'System report', Status: 'Completed', AtLaunch: true },
    { PlaybookName: 'Prepare', Status: 'Completed', AtLaunch: true },
  ]);
});
