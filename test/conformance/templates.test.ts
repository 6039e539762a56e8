import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { deleteTemplate, updateRange } from '../../src/contract/library/templates/endpoints.ts';
import { createImage, deleteImage } from '../../src/contract/ranges/images/custom.ts';
import { getSshKey, launchRange, retryRange } from '../../src/contract/ranges/lifecycle/endpoints.ts';
import { saveParameters, saveScript } from '../../src/contract/ranges/scripts/endpoints.ts';
import { revertToSnapshot } from '../../src/contract/ranges/snapshots/endpoints.ts';
import { deleteSystem } from '../../src/contract/ranges/systems/endpoints.ts';
import { useMachines } from '../support/machines.ts';
import { ended, finished, openRange, type TestRange } from '../support/ranges.ts';
import { rangeFrom, snapshotOf, templateOf } from '../support/templates.ts';

const machines = useMachines();
const { call } = machines;

describe.runIf(machines.available)('on real machines', () => {
  let source: TestRange;
  let [web, db, templateId] = ['', '', ''];

  beforeAll(async () => {
    source = await machines.blankRange();
    const { VpcId } = source;
    web = await source.add({ Name: 'web', ImageId: machines.ImageId });
    db = await source.add({ Name: 'db', SubnetId: source.back });
    await source.output(web, 'echo built > /root/note');
    await call(saveParameters, { VpcId, Parameters: [{ Name: 'TEAM', Value: 'nobody' }] });
    await call(saveScript, { VpcId, InstanceId: db, Source: 'sleep 1; date +%s%N > /root/ended' });
    // For the team `unlucky` it fails the first time.
    const Source = `date +%s%N > /root/began
      if [ "$TEAM" = unlucky ] && mkdir /root/tried; then exit 3; fi
      printf %s "$TEAM" >> /root/team`;
    await call(saveScript, { VpcId, InstanceId: web, After: [db], Source });
    templateId = await templateOf(call, VpcId);
  });
  afterAll(() => call(deleteTemplate, { id: templateId }));

  test('a copy runs its scripts in order, has keys of its own, resets to its original, and updates', async () => {
    const TEAM = `o'brien "$(id)"`;
    const copy = await rangeFrom(call, templateId, { Variables: { TEAM } });
    const { VpcId } = copy;
    machines.deleteLater(VpcId);
    const [copyWeb, copyDb] = (await copy.systemIds()) as [string, string];
    expect(BigInt(await copy.output(copyWeb, 'cat /root/began'))).toBeGreaterThan(
      BigInt(await copy.output(copyDb, 'cat /root/ended')),
    );

    const keys = 'grep -rhs ssh-ed25519 /root /etc/ssh /run/tiltyard/authorized_keys; true';
    const sourceKey = (await call(getSshKey, { VpcId: source.VpcId, Type: 'pub' })).Key.split(' ')[1]!.trim();
    expect(await source.output(web, keys)).toContain(sourceKey);
    expect(await copy.output(copyWeb, keys)).not.toContain(sourceKey);

    await copy.output(copyWeb, 'rm /root/team /root/note');
    await finished(call, call(revertToSnapshot, { VpcId, SnapId: 'original' }));
    expect(await copy.output(copyWeb, 'cat /root/note /root/team')).toBe(`built\n${TEAM}`);

    await source.output(web, 'echo improved > /root/note');
    await templateOf(call, source.VpcId, { templateId });
    await finished(call, call(updateRange, { VpcId }));
    const [newWeb] = (await copy.systemIds()) as [string];
    expect(await copy.output(newWeb, 'cat /root/note /root/team')).toBe(`improved\n${TEAM}`);
    expect((await copy.exec(newWeb, 'ping -c1 -W10 db')).ExitCode).toBe(0);
  });

  test('the original is taken once a script that failed has been retried', async () => {
    const started = await call(launchRange, { LabId: templateId, Variables: { TEAM: 'unlucky' } });
    machines.deleteLater(started.VpcId);
    expect((await ended(call, started)).Failure).toBe('web: Its launch script failed');
    const copy = await openRange(call, started.VpcId);
    expect((await copy.read()).Snapshots[0]!.Failure).toBe('web did not finish launching');

    await finished(call, call(retryRange, { VpcId: copy.VpcId }));
    await finished(call, call(revertToSnapshot, { VpcId: copy.VpcId, SnapId: 'original' }));
    expect(await copy.output((await copy.read()).Systems[1]!.InstanceId, 'cat /root/team')).toBe('unlucky');
  });

  test('a full revert brings a system back to the address that a clone of another has taken', async () => {
    const { VpcId } = source;
    await source.output(db, 'echo rows > /root/data');
    const { IpAddress } = await source.system(db);
    const SnapId = await snapshotOf(call, VpcId);
    const { ImageId } = await finished(call, call(createImage, { VpcId, InstanceId: web, Name: 'Web' }));
    await finished(call, call(deleteSystem, { VpcId, InstanceId: db }));

    const clone = await source.add({ Name: 'clone', ImageId, SubnetId: source.back, IpAddress });
    await call(deleteImage, { ImageId });
    expect(await source.output(clone, 'hostname; cat /root/note')).toBe(
      `clone\n${await source.output(web, 'cat /root/note')}`,
    );

    await finished(call, call(revertToSnapshot, { VpcId, SnapId }));
    expect(await source.output(db, 'hostname; cat /root/data')).toBe('db\nrows');
    expect((await source.read()).Systems.map(({ Name }) => Name)).toEqual(['Admin Box', 'web', 'db']);
  });
});
