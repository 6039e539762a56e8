import { openAsBlob } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { afterAll, beforeAll, describe, expect, inject, test } from 'vitest';
import { saveLaunchPlaybooks } from '../../src/contract/ranges/playbooks/endpoints.ts';
import { saveScript } from '../../src/contract/ranges/scripts/endpoints.ts';
import { revertToSnapshot } from '../../src/contract/ranges/snapshots/endpoints.ts';
import { packagePath } from '../../src/os/package-root.ts';
import { imported } from '../support/imports.ts';
import { asRoot, type Installation, startInstallation } from '../support/installation.ts';
import { leftoversOf } from '../support/leftovers.ts';
import { makeOciImage } from '../support/oci.ts';
import { playbooksOn, playOf, sendPlaybook } from '../support/playbooks.ts';
import { blankRange, finished, type TestRange } from '../support/ranges.ts';
import { requires } from '../support/requirements.ts';
import { rangeFrom, templateOf } from '../support/templates.ts';

let installation: Installation;
let range: TestRange;
let touch: string;
let dawdle: string;

const upload = async (...play: Parameters<typeof playOf>) =>
  (await sendPlaybook(installation, playOf(...play))).PlaybookId;

async function newSystem(system: Parameters<TestRange['add']>[0]) {
  const id = await range.add(system);
  return {
    id,
    ...playbooksOn(installation.call, range.VpcId, id),
    output: (command: string) => range.output(id, command),
    sleeps: async () => (await range.exec(id, 'pgrep -fx "sleep 4321"')).ExitCode === 0,
  };
}

const COMPLETED = { Status: 'Completed' };
const failed = (why: string) => ({ Status: 'Failed', Failure: expect.stringContaining(why) });

if (requires(inject('machines').missing)) {
  beforeAll(async () => {
    installation = await startInstallation();
    await installation.hostReady();
    range = await blankRange(installation.call);
    touch = await upload('Touch', [{ copy: { dest: '/touched', content: '{{ ansible_hostname }}' } }], {
      gather_facts: true,
    });
    dawdle = await upload('Dawdle', [{ command: 'sleep 4321' }]);
  });
  afterAll(() => installation.remove());
}

describe('playbooks', { timeout: 900_000 }, () => {
  test.each(['debian-light', 'debian'])('each built-in one does what it says on %s', async (ImageId) => {
    const box = await newSystem({ Name: ImageId, ImageId });

    const Variables = { user_name: 'ada', user_password: 'open sesame', user_sudo: 'yes' };
    expect(await box.run('add-user', { Variables })).toMatchObject(COMPLETED);
    expect(await box.output('su ada -c "sudo -n id -u"')).toBe('0');
    const check = `import crypt, spwd; hash = spwd.getspnam("ada")[1]; print(crypt.crypt("open sesame", hash) == hash)`;
    expect(await box.output(`python3 -c '${check}'`)).toBe('True');

    expect(await box.run('harden-ssh')).toMatchObject(COMPLETED);
    const offered = 'ssh -o BatchMode=yes -o StrictHostKeyChecking=no ada@localhost 2>&1 | tail -1';
    expect(await box.output(offered)).toContain('Permission denied (publickey).');

    await box.output('setsid python3 -m http.server 8000 >/tmp/access 2>&1 </dev/null &');
    const traffic = { urls: 'http://localhost:8000/?a&b', longest_pause_seconds: '1' };
    expect(await box.run('background-traffic', { Variables: traffic })).toMatchObject(COMPLETED);
    await expect.poll(() => box.output('cat /tmp/access'), { interval: 500 }).toContain('GET /?a&b ');

    expect(await box.run('leave-traces')).toMatchObject(COMPLETED);
    const { Output } = await box.run('system-report');
    for (const line of ['sysmetrics:', '/etc/cron.d/sysmetrics', '0.0.0.0:22', '/usr/bin/sudo'])
      expect(Output).toContain(line);
    expect(await box.run('leave-traces', { Variables: { state: 'absent' } })).toMatchObject(COMPLETED);
    expect(await box.output('grep -rls sysmetrics /etc/passwd /etc/cron.d; ls -A /var/tmp')).not.toContain(
      'metrics',
    );

    const ran = new Set((await box.history()).map(({ PlaybookId }) => `${PlaybookId}.yml`));
    expect(ran).toEqual(new Set(await readdir(packagePath('examples/playbooks'))));
  });

  test('an OCI image with neither Python nor a shell is configured all the same', async () => {
    const image = await makeOciImage();
    const archive = await openAsBlob(image.ociArchive);
    const { ImageId } = await imported(installation, { Name: 'App', Contents: 'container' }, archive);
    await image.remove();
    const app = await newSystem({ Name: 'app', ImageId });
    expect(await app.run(touch)).toMatchObject(COMPLETED);
    expect(await app.output('cat /touched')).toBe('app');
  });

  test('the controller resolves and reaches the range, and can delegate to its other systems', async () => {
    const [one, two] = [
      await newSystem({ Name: 'one' }),
      await newSystem({ Name: 'two', SubnetId: range.back }),
    ];
    const id = await upload('Reach', [
      { wait_for: { host: 'two', port: 22, timeout: 20 }, delegate_to: 'localhost' },
      { raw: 'echo $SSH_CLIENT >/root/from', delegate_to: 'two' },
    ]);
    expect(await one.run(id)).toMatchObject(COMPLETED);
    const adminBox = (await range.read()).Systems.find(({ AdminBox }) => AdminBox)!;
    expect(await two.output('cut -d" " -f1 /root/from')).toBe(adminBox.IpAddress);
  });

  test('each way to fail says why', async () => {
    const box = await newSystem({ Name: 'frail' });
    expect(await box.run(await upload('Nobody', [{ ping: {} }], { hosts: 'databases' }))).toMatchObject(
      failed('"hosts: frail"'),
    );
    expect(await box.run(await upload('Unknown', [{ no_such_module: {} }]))).toMatchObject(
      failed("couldn't resolve module"),
    );
    expect(await box.run(dawdle, { TimeLimit: 3 })).toMatchObject(failed('time limit of 3 s'));
    await expect.poll(box.sleeps).toBe(false);

    await box.output('mv /usr/bin/python3 /root');
    const withoutPython = await box.run(touch);
    expect(withoutPython).toMatchObject(failed('frail has no Python'));
    await box.output('mv /root/python3 /usr/bin');
    expect(await box.repeat(withoutPython.JobId)).toMatchObject(COMPLETED);

    const key = '/run/tiltyard/ssh_host_ed25519_key';
    await box.output(`rm -f ${key}*; ssh-keygen -qN '' -t ed25519 -f ${key}`);
    expect(await box.run(touch)).toMatchObject(failed('host key of frail is not its own'));

    const deaf = await newSystem({ Name: 'deaf' });
    await deaf.output('echo Port 2222 >/etc/ssh/sshd_config.d/port.conf; kill -HUP $(cat /run/sshd.pid)');
    expect(await deaf.run(touch)).toMatchObject({
      ...failed('deaf could not be reached'),
      Output: expect.stringContaining('Connection refused'),
    });
  });

  test("a template's playbook runs after its script, and is in the original snapshot", async () => {
    const { call } = installation;
    const source = await blankRange(call);
    const system = { VpcId: source.VpcId, InstanceId: await source.add() };
    await call(saveScript, { ...system, Source: 'echo script >>/root/order' });
    const PlaybookId = await upload('Second', [{ raw: 'echo {{ word }} >>/root/order' }]);
    await call(saveLaunchPlaybooks, {
      ...system,
      Playbooks: [{ PlaybookId, Variables: { word: 'playbook' } }],
    });

    const copy = await rangeFrom(call, await templateOf(call, source.VpcId));
    const [id] = await copy.systemIds();
    expect(await copy.output(id!, 'cat /root/order; rm /root/order')).toBe('script\nplaybook');
    await finished(call, call(revertToSnapshot, { VpcId: copy.VpcId, SnapId: 'original' }));
    expect(await copy.output(id!, 'cat /root/order')).toBe('script\nplaybook');
  });

  test('a crash of the daemon or the server leaves nothing running', async () => {
    const box = await newSystem({ Name: 'patient' });
    async function crashDaemon() {
      const table = (await asRoot('ps', '-e', '-ww', '-o', 'pid=,args='))
        .split('\n')
        .map((line) => line.trim());
      const own = table.filter(
        (line) => line.split(' ')[1] === process.execPath && line.includes(`--data ${installation.data} `),
      );
      expect(own).toHaveLength(1);
      await asRoot('kill', '-KILL', own[0]!.split(' ')[0]!);
    }
    const crashServer = () => installation.kill('SIGKILL').then(installation.start);

    for (const [crash, why] of [
      [crashDaemon, 'host daemon'],
      [crashServer, 'interrupted'],
    ] as const) {
      const jobId = await box.start(dawdle);
      await expect.poll(box.sleeps, { interval: 500, timeout: 600_000 }).toBe(true);
      await crash();
      expect(await box.end(jobId)).toMatchObject(failed(why));
      await installation.hostReady();
      await expect.poll(() => leftoversOf(jobId)).toEqual([]);
      await expect.poll(box.sleeps).toBe(false);
    }
    expect(await box.run(touch)).toMatchObject(COMPLETED);
  });
});
