// From each database to the other, with real machines, while teams play.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { toRequest } from '../../src/contract/endpoint.ts';
import { createEvent, updateEvent, updateEventFlags } from '../../src/contract/exercises/events/endpoints.ts';
import { addParticipant, addTeam } from '../../src/contract/exercises/events/teams.ts';
import { getScoreboard, submitFlag } from '../../src/contract/exercises/scoring/endpoints.ts';
import { revertToSnapshot } from '../../src/contract/ranges/snapshots/endpoints.ts';
import { packagePath } from '../../src/os/package-root.ts';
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
import { requires } from '../support/requirements.ts';
import { scratchFolder } from '../support/scratch.ts';
import { dynamicFlag, TARGET, teamRangesOf } from '../support/team-ranges.ts';
import { rangeFrom, snapshotOf, templateOf } from '../support/templates.ts';
import { until } from '../support/waiting.ts';

requires(hostingMissing() ?? postgresMissing());

const CHANGE = `useradd -m ada && cd /home/ada && head -c 3M /dev/urandom >random && ln random twin && ln -s /etc/shadow link
  chown ada: random && chmod 4750 random && truncate -s 500M sparse && mkfifo pipe
  rm /etc/issue && rm -r /usr/share/doc && mkdir /usr/share/doc && echo only >/usr/share/doc/mine`;

const LOOK = `cd /home/ada && sha256sum random /root/flag && stat -c '%N %U %a %h %s %F' random link sparse pipe
  ls /usr/share/doc; ls /etc/issue 2>&1; cat /root/note`;

const standingsOf = async ({ url }: Installation, eventId: string) =>
  ((await (await fetch(url + toRequest(getScoreboard, { eventId }).url)).json()) as any).Scores;

test('a backup taken in mid-event restores on either database, with its standings and its files', async () => {
  const postgres = await startPostgres({ durable: false });
  const backups = await scratchFolder('backups');
  let installation = await startInstallation();
  onTestFinished(async () => {
    await installation.remove();
    await Promise.all([postgres.stop(), asRoot('rm', '-rf', backups)]);
  });
  await installation.hostReady();
  const call: Installation['call'] = (...args) => installation.call(...args);

  const source = await blankRange(call);
  const original = await source.add({ Name: 'target', IpAddress: TARGET });
  await source.output(original, 'echo from the template >/root/note');
  const templateId = await templateOf(call, source.VpcId);
  const unused = await templateOf(call, source.VpcId, { name: 'Unused' });
  const [start, end] = [-1, 1].map((hours) => new Date(Date.now() + hours * HOUR_MS).toISOString());
  const { EventId: eventId } = await call(createEvent, { name: 'Finals', start: start!, end: end! });
  await call(updateEvent, { eventId, templateId, guessLimit: 1000 });
  await call(updateEventFlags, {
    eventId,
    flags: [...TWO_FLAGS, dynamicFlag('Own', 'echo "{{FLAG}}" >/root/flag')],
  });
  const { TeamId: teamId } = await call(addTeam, { eventId, name: 'Blue' });
  await call(addTeam, { eventId, name: 'Red' });
  await call(addParticipant, { eventId, teamId, email: OPERATOR.email });
  const teams = teamRangesOf(call, eventId);
  await teams.act('launch');
  const blue = await openRange(call, (await teams.reach('Ready', 'Ready'))[0]!.VpcId!);
  const target = (await blue.read()).Systems.find(({ Name }) => Name === 'target')!.InstanceId;

  await blue.output(target, CHANGE);
  const SnapId = await snapshotOf(call, source.VpcId, original);
  await source.output(original, 'echo after the snapshot >/root/note');
  await call(submitFlag, { eventId, flag: 'flag{foothold}' });

  for (const [round, DATABASE_URL] of [await createDatabase(postgres.url), ''].entries()) {
    await blue.output(target, `echo round ${round} >>/root/note`);
    const before = {
      files: await blue.output(target, LOOK),
      standings: await standingsOf(installation, eventId),
    };
    const backup = join(backups, String(round));
    const taking = installation.cli('backup', backup);
    while (taking.child.exitCode === null) {
      await call(submitFlag, { eventId, flag: 'flag{wrong}' });
      await blue.output(target, 'date >>/root/busy');
    }
    expect((await taking).stdout).toContain('3 ranges');

    const TILTYARD_DATA = await scratchFolder('installation');
    await installation.remove();
    await promisify(execFile)(process.execPath, [packagePath('bin/tiltyard.js'), 'restore', backup], {
      env: { ...process.env, TILTYARD_DATA, DATABASE_URL },
    });
    installation = await startInstallation({ TILTYARD_DATA, DATABASE_URL });

    expect(await standingsOf(installation, eventId)).toEqual(before.standings);
    await until('the target is back', () => blue.output(target, 'echo up').catch(() => undefined));
    expect(await blue.output(target, LOOK)).toBe(before.files);
  }

  const flag = await blue.output(target, 'cat /root/flag');
  expect(await call(submitFlag, { eventId, flag })).toMatchObject({ FlagStatus: 'new' });
  await until('the source is back', () => source.output(original, 'echo up').catch(() => undefined));
  expect(await source.output(original, 'cat /root/note')).toBe('after the snapshot');
  await finished(call, call(revertToSnapshot, { VpcId: source.VpcId, InstanceId: original, SnapId }));
  expect(await source.output(original, 'cat /root/note')).toBe('from the template');
  const copy = await rangeFrom(call, unused);
  expect(await copy.output((await copy.systemIds())[0]!, 'cat /root/note')).toBe('from the template');
}, 900_000);
