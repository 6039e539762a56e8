import { beforeAll, describe, expect, test } from 'vitest';
import { blankRange, finished, type TestRange } from '../../../../test/support/ranges.ts';
import { type TestUser, useTestServer } from '../../../../test/support/server.ts';
import { getRange, setPower } from '../../../contract/ranges/lifecycle/endpoints.ts';
import * as api from '../../../contract/ranges/systems/settings.ts';
import { generateSshKey } from '../../../engine/ssh-keys.ts';
import { sshTargetOf } from './reach.ts';

const server = useTestServer();
let user: TestUser;
let range: TestRange;

beforeAll(async () => {
  user = await server.addUser({ isCreator: true });
  range = await blankRange(user.call);
});

function tabsOf(InstanceId: string) {
  const system = { VpcId: range.VpcId, InstanceId };
  const done = (started: Promise<{ OperationId: string }>) => finished(user.call, started);
  return {
    InstanceId,
    info: (input: object) => done(user.call(api.saveSystemInfo, { ...system, ...input })),
    specs: (input: object) => done(user.call(api.saveSystemSpecs, { ...system, ...input })),
    network: (input: object) => done(user.call(api.saveSystemNetwork, { ...system, ...input })),
    creds: (input: object) => user.call(api.saveCredentials, { ...system, ...input }),
    stop: () => done(user.call(setPower, { VpcId: range.VpcId, InstanceIds: [InstanceId], Power: 'off' })),
    read: () => range.system(InstanceId),
    onHost: () => server.provider.system(range.VpcId, InstanceId)!,
    boots: () =>
      server.provider.calls.filter(({ verb, systemId }) => verb === 'startSystem' && systemId === InstanceId)
        .length,
  };
}

const added = async (system = {}) => tabsOf(await range.add(system));

describe('General', () => {
  test('a hostname changes live, and kernel access by a reboot', async () => {
    const box = await added();
    await box.info({ Name: 'Mail', Hostname: 'mx', Attacker: true });
    expect(await box.read()).toMatchObject({
      Name: 'Mail',
      Hostname: 'mx',
      Attacker: true,
      State: 'running',
    });
    expect([box.onHost().spec.hostname, box.boots()]).toEqual(['mx', 1]);
    await box.info({ KernelAccess: true });
    expect([box.onHost().spec.kernelAccess, box.boots()]).toEqual([true, 2]);
    expect(await box.read()).toMatchObject({ Name: 'Mail', Hostname: 'mx', KernelAccess: true });
  });

  test('a hostname must be valid and free, and a refusal stores nothing', async () => {
    await added({ Hostname: 'taken' });
    const box = await added({ Name: 'Before' });
    await expect(box.info({ Name: 'After', Hostname: 'TAKEN' })).rejects.toMatchObject({ code: 'conflict' });
    await expect(box.info({ Hostname: 'a_b' })).rejects.toThrow('Hostname must be 1 to 63');
    await expect(box.info({ Name: ' ' })).rejects.toThrow('System must have a name');
    expect((await box.read()).Name).toBe('Before');
  });

  test('the Admin Box takes a name and nothing else', async () => {
    const box = tabsOf((await range.read()).Systems.find(({ AdminBox }) => AdminBox)!.InstanceId);
    await box.info({ Name: 'Router' });
    expect((await box.read()).Name).toBe('Router');
    for (const attempt of [
      () => box.info({ Attacker: true }),
      () => box.info({ Hostname: 'router' }),
      () => box.specs({ Type: 'medium' }),
      () => box.network({ SubnetId: range.back }),
      () => box.creds({ Cached: [] }),
    ]) {
      await expect(attempt()).rejects.toThrow(api.ADMIN_BOX_FIXED);
    }
  });
});

describe('Specs', () => {
  test('a running system reboots into its new size, and a stopped one stays off', async () => {
    const box = await added();
    await box.specs({ Type: 'medium', DiskSize: 8 });
    expect(box.onHost()).toMatchObject({ running: true, spec: { ramGb: 2, vcpu: 2 } });
    await box.stop();
    await box.specs({ DiskSize: 300 });
    expect(box.onHost()).toMatchObject({ running: false, spec: { diskGb: 300 } });
    expect([(await box.read()).State, box.boots()]).toEqual(['stopped', 2]);
  });

  test('each mistake has its message', async () => {
    const box = await added();
    for (const [input, message] of [
      [{ Type: 'small', DiskSize: 8 }, 'No changes to save'],
      [{ Type: 'medium', DiskSize: 9 }, 'Only one of disk or type can be changed at once'],
      [{ DiskSize: 8.5 }, 'Disk size is invalid'],
      [{ DiskSize: 301 }, 'Disk must be less than 300 GB'],
      [{ DiskSize: 7 }, 'Disk size must be at least 8 GB'],
      [{ Type: 'huge' }, 'There is no system type "huge"'],
    ] as const) {
      await expect(box.specs(input)).rejects.toThrow(message);
    }
  });

  test('a system that is being resized takes no other change', async () => {
    const box = await added();
    const { reached, release } = server.provider.hold(({ verb }) => verb === 'stopSystem');
    const resizing = box.specs({ DiskSize: 9 });
    await reached;
    expect((await box.read()).State).toBe('modifytype');
    await expect(box.network({ SubnetId: range.back })).rejects.toThrow('The system is being resized');
    release();
    await resizing;
  });
});

test('one second interface comes and goes without a reboot', async () => {
  const [box, other] = [await added(), await added()];
  const second = { SubnetId: range.back, IpAddress: '10.10.1.50' };
  await box.network(second);
  expect(box.onHost().spec.interfaces[1]).toEqual({ subnetId: range.back, address: '10.10.1.50' });

  await expect(box.network({ SubnetId: range.back })).rejects.toThrow('at most one');
  await expect(other.network(second)).rejects.toMatchObject({ code: 'address_in_use' });
  await expect(other.network({ ...second, IpAddress: '10.10.1.255' })).rejects.toThrow('are reserved');
  await expect(other.network({ Delete: true })).rejects.toThrow('no second network interface');
  await expect(box.network({ Delete: true, SubnetId: range.front })).rejects.toThrow('Only the second');

  await box.network({ Delete: true });
  expect([box.onHost().spec.interfaces.length, box.boots()]).toEqual([1, 1]);
});

describe('Credentials', () => {
  const alice = { Protocol: 'SSH', Username: 'alice' };

  async function loginOf({ InstanceId }: { InstanceId: string }) {
    const { services } = server;
    const row = await services.db
      .selectFrom('ranges')
      .selectAll()
      .where('id', '=', range.VpcId)
      .executeTakeFirstOrThrow();
    const { username, port, password, privateKey } = await sshTargetOf(services, row, InstanceId);
    const isRangeKey = privateKey === services.secrets.open(row.sealedPrivateKey);
    return [username, port, password, isRangeKey ? 'range key' : privateKey];
  }

  test('the console entry decides the login, and a secret that is left out is kept', async () => {
    const box = await added();
    expect(await loginOf(box)).toEqual(['root', 22, undefined, 'range key']);
    await box.creds({ Console: { ...alice, Password: 'hunter2' } });
    await box.creds({ Console: { ...alice, Port: 2222 } });
    expect(await loginOf(box)).toEqual(['alice', 2222, 'hunter2', undefined]);
    await box.creds({ Console: { ...alice, Password: '' } });
    expect(await loginOf(box)).toEqual(['alice', 22, undefined, 'range key']);
    const { privateKey } = generateSshKey();
    await box.creds({ Console: { ...alice, Key: privateKey } });
    expect(await loginOf(box)).toEqual(['alice', 22, undefined, privateKey]);
    await box.creds({ Console: null });
    expect(await loginOf(box)).toEqual(['root', 22, undefined, 'range key']);
  });

  test("a desktop's entry is stored, and its terminal is its user's", async () => {
    const box = await added();
    await box.creds({
      Console: { ...alice, Protocol: 'VNC', Password: 'screen', SftpPassword: 'files', DisableCopy: true },
    });
    expect((await box.read()).Guacamole).toMatchObject({ Protocol: 'VNC', Port: 5901, DisableCopy: true });
    expect(await loginOf(box)).toEqual(['alice', 22, 'files', undefined]);
  });

  test('secrets are in no reply and no row, and cached entries are kept from Limited users', async () => {
    const box = await added({ Attacker: true });
    const entry = { ...alice, Protocol: 'RDP', Password: 'hunter2', SftpPassword: 'hunter3' };
    await box.creds({ Console: entry, Cached: [entry, { ...alice, Username: 'bob' }] });
    const [first] = (await box.read()).CredCaching;
    await box.creds({ Cached: [{ ...first, Domain: 'CORP' }] });
    expect((await box.read()).CredCaching).toEqual([{ ...first, Domain: 'CORP', HasPassword: true }]);

    const { db } = server.services;
    const rows = await db.selectFrom('systems').selectAll().execute();
    expect(JSON.stringify([rows, await range.read()])).not.toContain('hunter');
    expect(JSON.stringify(await range.read())).not.toMatch(/sealed|v1\./);

    const { userId, call } = await server.addUser({ organisationId: user.organisationId });
    await db
      .insertInto('rangePermissions')
      .values({ rangeId: range.VpcId, userId, permission: 'limited' })
      .execute();
    const { Systems } = await call(getRange, { vpcId: range.VpcId });
    expect(Systems.find(({ InstanceId }) => InstanceId === box.InstanceId)!.CredCaching).toEqual([]);
  });

  test('two people saving the cached entries do not overwrite each other', async () => {
    const box = await added();
    const { CredCachingVersion: CachedVersion } = await box.read();
    await box.creds({ Console: alice });
    await box.creds({ Cached: [alice], CachedVersion });
    const stale = box.creds({ Cached: [{ ...alice, Username: 'bob' }], CachedVersion });
    await expect(stale).rejects.toMatchObject({ code: 'conflict' });

    const { CredCaching, CredCachingVersion } = await box.read();
    expect(CredCaching).toMatchObject([{ Username: 'alice' }]);
    await box.creds({ Cached: [], CachedVersion: CredCachingVersion });
  });

  test('each mistake has its message', async () => {
    const box = await added();
    for (const [fault, field, message] of [
      [{ Username: ' ' }, 'Username', 'Enter a username'],
      [{ Port: 65536 }, 'Port', 'Port must be a number from 1 to 65535'],
      [{ Key: generateSshKey().publicKey }, 'Key', 'Enter a private SSH key that has no passphrase'],
    ] as const) {
      await expect(box.creds({ Console: { ...alice, ...fault } })).rejects.toMatchObject({
        fields: { [`Console.${field}`]: message },
      });
    }
    await expect(box.creds({ Cached: [{ ...alice, Id: 'cred-0' }] })).rejects.toThrow('no longer there');
  });
});
