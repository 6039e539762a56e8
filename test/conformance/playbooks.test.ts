import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { labelOf, socketPathOf } from '../../src/host/protocol.ts';
import { packagePath } from '../../src/os/package-root.ts';
import { archiveOf } from '../support/archives.ts';
import { asRoot } from '../support/installation.ts';
import { leftoversOf } from '../support/leftovers.ts';
import { useMachines } from '../support/machines.ts';
import { playbooksOn, playOf, sendPlaybook } from '../support/playbooks.ts';
import type { TestRange } from '../support/ranges.ts';

const machines = useMachines();
let range: TestRange;
let web: string;
let other: string;
let playbooks: ReturnType<typeof playbooksOn>;

beforeAll(async () => {
  if (!machines.available) return;
  range = await machines.blankRange();
  [web, other] = await Promise.all([range.add({ Name: 'web' }), range.add({ Name: 'other' })]);
  playbooks = playbooksOn(machines.call, range.VpcId, web);
});

test(
  'a playbook changes its system, and finds nothing of the server on its controller',
  { timeout: 600_000 },
  async () => {
    const servers = [
      join(machines.data, 'server/secret.key'),
      socketPathOf(labelOf(machines.data)),
      packagePath('package.json'),
    ];
    await asRoot('ls', ...servers);
    const look = `for path in ${servers.join(' ')} /etc/debian_version; do test -e $path && echo "found $path"; done
    ps -eo comm= | sort -u; env; echo "root is $(awk '{ print $2 }' /proc/self/uid_map)"`;
    const tasks = [
      { shell: look, delegate_to: 'localhost', register: 'seen' },
      { copy: { dest: '/root/controller', content: '{{ seen.stdout }}' } },
    ];
    const archive = archiveOf('zip', [
      ['greeting/site.yml', playOf('Greet', tasks, { roles: ['motd'] })],
      ['greeting/roles/motd/tasks/main.yml', '- template: {src: motd.j2, dest: /etc/motd}'],
      ['greeting/roles/motd/templates/motd.j2', '{{ greeting }} from {{ inventory_hostname }}'],
    ]);
    const { PlaybookId } = await sendPlaybook(machines, archive);

    const job = await playbooks.run(PlaybookId, { Variables: { greeting: `It's "{{ 6 * 7 }}"` } });
    expect(job).toMatchObject({
      Status: 'Completed',
      Output: expect.stringMatching(/^web +: ok=3 +changed=3/m),
    });
    expect(await range.output(web, 'cat /etc/motd')).toBe(`It's "{{ 6 * 7 }}" from web`);
    expect(await range.output(other, 'cat /etc/motd')).not.toContain('6 * 7');

    const seen = await range.output(web, 'cat /root/controller');
    expect(seen.match(/^found .*/gm)).toEqual(['found /etc/debian_version']);
    expect(seen).toMatch(/^ansible-playboo/m);
    expect(seen).not.toMatch(/^node|TILTYARD|DATABASE_URL/m);
    expect(seen).toMatch(/^root is [1-9]\d{8}/m);
    expect(await leftoversOf(job.JobId)).toEqual([]);
  },
);

test('a failing task ends as Failed with its log, and its next run can be cancelled', async () => {
  const tasks = [
    { name: 'Read the note', raw: 'cat /root/note' },
    { name: 'Dawdle', command: 'sleep 4321' },
  ];
  const { PlaybookId } = await sendPlaybook(machines, playOf('Needs a note', tasks));
  expect(await playbooks.run(PlaybookId)).toMatchObject({
    Status: 'Failed',
    Failure: 'The task "Read the note" failed',
    Output: expect.stringContaining('/root/note: No such file'),
  });

  await range.output(web, 'touch /root/note');
  const jobId = await playbooks.start(PlaybookId);
  const sleeping = async () => (await range.exec(web, 'pgrep -fx "sleep 4321"')).ExitCode === 0;
  await expect.poll(sleeping, { interval: 300 }).toBe(true);
  await expect
    .poll(() => playbooks.read(jobId))
    .toMatchObject({ Status: 'Running', Output: expect.stringContaining('TASK [Dawdle]') });

  await playbooks.cancel(jobId);
  expect(await playbooks.read(jobId)).toMatchObject({
    Status: 'Failed',
    Failure: expect.stringMatching(/^Cancelled by/),
  });
  await expect.poll(sleeping, { interval: 300 }).toBe(false);
  await expect.poll(() => leftoversOf(jobId)).toEqual([]);
});

test("typed values take the types of the playbook's own, and a run that leaves its system alone fails", async () => {
  const values = '{{ [wipe, loud, count, pin, mode, word, extra] | to_json }}';
  const tasks = [{ copy: { dest: '/root/values', content: values }, delegate_to: 'web', when: 'not wipe' }];
  const vars = { wipe: true, count: 3, pin: '0000', mode: 420, word: 'maybe' };
  const archive = archiveOf('zip', [
    ['site.yml', playOf('Typed', tasks, { hosts: 'localhost', vars, roles: ['quiet'] })],
    ['roles/quiet/defaults/main.yml', 'loud: yes'],
  ]);
  const { PlaybookId } = await sendPlaybook(machines, archive);

  const Variables = {
    wipe: 'false',
    loud: 'No',
    count: '12',
    pin: '1234',
    mode: '0644',
    word: 'true',
    extra: 'False',
  };
  expect(await playbooks.run(PlaybookId, { Variables })).toMatchObject({ Status: 'Completed' });
  const written = JSON.parse(await range.output(web, 'cat /root/values'));
  expect(written).toEqual([false, false, 12, '1234', '0644', 'true', false]);

  const elsewhere = await playbooksOn(machines.call, range.VpcId, other).run(PlaybookId, { Variables });
  expect(elsewhere).toMatchObject({
    Status: 'Failed',
    Failure: expect.stringContaining('No task ran on other'),
  });
});
