import { beforeAll, describe, expect, test } from 'vitest';
import { blankRange, finished, type TestRange } from '../../../../test/support/ranges.ts';
import { type TestUser, useTestServer } from '../../../../test/support/server.ts';
import { saveDhcp, saveSubnet } from '../../../contract/ranges/network/endpoints.ts';
import { defaultInbound, defaultOutbound, PORTS_MESSAGE } from '../../../contract/ranges/network/rules.ts';
import { saveSystemNetwork } from '../../../contract/ranges/systems/settings.ts';

const server = useTestServer();
let call: TestUser['call'];
let range: TestRange;
let box: string;

beforeAll(async () => {
  ({ call } = await server.addUser({ isCreator: true }));
  range = await blankRange(call);
  box = await range.add();
});

const save = (input: object) => call(saveSubnet, { VpcId: range.VpcId, ...input });
const dhcp = (input: object) => call(saveDhcp, { VpcId: range.VpcId, ...input });
const subnet = async (id: string) => (await range.read()).Subnets.find(({ Id }) => Id === id)!;
const onHost = () => server.provider.ranges.get(range.VpcId)!.network!;
const web = { protocol: 'tcp', fromPort: 80, toPort: 80, ipRange: '10.10.0.0/24', description: 'web' };

describe('subnets', () => {
  test('a new one gets the default rules and reaches the host, and an empty one can be deleted', async () => {
    const { SubnetId } = await finished(call, save({ Subnet: { Name: 'DMZ', CidrBlock: '10.10.5.7/24' } }));
    expect(onHost().subnets).toContainEqual({
      id: SubnetId,
      cidr: '10.10.5.0/24',
      inbound: defaultInbound('10.10.0.0/16', false),
      outbound: defaultOutbound('10.10.0.0/16'),
    });
    await finished(call, save({ SubnetId, Delete: true }));
    expect(onHost().subnets.map(({ id }) => id)).not.toContain(SubnetId);
  });

  test.each([
    ['ten', 'Enter a valid CIDR range'],
    ['10.10.8.0/29', 'CIDR range must be /16 to /28'],
    ['10.11.0.0/24', 'CIDR range must be in VPC'],
    ['10.10.0.128/25', 'CIDR range overlaps with an existing subnet'],
  ])('%s is refused', async (CidrBlock, message) => {
    await expect(save({ Subnet: { Name: 'x', CidrBlock } })).rejects.toMatchObject({
      fields: { 'Subnet.CidrBlock': message },
    });
  });

  test.each([
    [{ toPort: 65536 }, 'toPort', PORTS_MESSAGE],
    [{ fromPort: 81 }, 'toPort', PORTS_MESSAGE],
    [{ ipRange: '10.0.0.0/33' }, 'ipRange', 'Enter a valid CIDR range'],
  ])('a rule with %j is refused', async (fault, field, message) => {
    const Subnet = { Inbound: [web, { ...web, ...fault }] };
    await expect(save({ SubnetId: range.back, Subnet })).rejects.toMatchObject({
      fields: { [`Subnet.Inbound.1.${field}`]: message },
    });
  });

  test('an edit keeps what it leaves out, and stores rules as they are enforced', async () => {
    const before = await subnet(range.back);
    const Inbound = [{ ...web, protocol: '-1', ipRange: '10.10.0.9/24' }];
    await finished(call, save({ SubnetId: range.back, Subnet: { Inbound } }));
    const enforced = [{ ...web, protocol: '-1', fromPort: 0, toPort: 65535 }];
    expect(await subnet(range.back)).toEqual({ ...before, Inbound: enforced, Version: before.Version + 1 });
    expect(onHost().subnets.find(({ id }) => id === range.back)!.inbound).toEqual(enforced);
  });

  test('the CIDR is fixed, and a subnet with an interface stays', async () => {
    await expect(save({ SubnetId: range.back, Subnet: { CidrBlock: '10.10.9.0/24' } })).rejects.toThrow(
      'The CIDR cannot be changed after creation',
    );
    const admin = (await range.read()).Subnets.find(({ Admin }) => Admin)!.Id;
    for (const SubnetId of [range.front, admin]) {
      await expect(save({ SubnetId, Delete: true })).rejects.toThrow(
        'A subnet that has network interfaces cannot be deleted',
      );
    }
  });

  test("another range's subnet is not found", async () => {
    const { back } = await blankRange(call);
    await expect(save({ SubnetId: back, Delete: true })).rejects.toMatchObject({ code: 'not_found' });
  });

  test('of several people who save one version, one wins and the others are told', async () => {
    const { Version } = await subnet(range.back);
    const lists = [1, 2, 3, 4].map((port) => [{ ...web, fromPort: port, toPort: port }]);
    const outcomes = await Promise.all(
      lists.map((Inbound) =>
        save({ SubnetId: range.back, Subnet: { Inbound, Version } }).then(
          () => 'saved',
          ({ code }) => code,
        ),
      ),
    );
    expect(outcomes.filter((each) => each !== 'saved')).toEqual(['conflict', 'conflict', 'conflict']);
    expect((await subnet(range.back)).Inbound).toEqual(lists[outcomes.indexOf('saved')]);
  });

  test('two subnets made at once cannot overlap', async () => {
    const outcomes = await Promise.allSettled(
      ['10.10.20.0/24', '10.10.20.0/23'].map((CidrBlock) => save({ Subnet: { Name: 'x', CidrBlock } })),
    );
    expect(outcomes.map(({ status }) => status).toSorted()).toEqual(['fulfilled', 'rejected']);
  });
});

describe('DHCP', () => {
  test('the operation lasts until the systems have the settings, without a reboot', async () => {
    const { bootVersion } = server.provider.system(range.VpcId, box)!;
    await finished(call, dhcp({ DhcpOptions: { Domain: 'corp.test', DnsServers: '10.10.0.9, 10.10.1.9,' } }));
    const spec = { domain: 'corp.test', dnsServers: ['10.10.0.9', '10.10.1.9'] };
    expect(onHost()).toMatchObject(spec);
    expect(server.provider.system(range.VpcId, box)).toMatchObject({ spec, bootVersion });
  });

  test('VPN settings are stored beside their pools, each on its own', async () => {
    await dhcp({ VpnParams: { Admin: { Domains: ['corp.test'], DnsServers: ['10.10.0.9'] } } });
    await dhcp({ VpnParams: { User: { Domains: 'a.test,b.test' } } });
    expect((await range.read()).VpnParams).toEqual({
      Admin: { Domains: ['corp.test'], DnsServers: ['10.10.0.9'], CidrRange: '172.19.254.0/24' },
      User: { Domains: ['a.test', 'b.test'], DnsServers: [], CidrRange: '172.19.253.0/24' },
    });
  });

  test.each([
    [{ DhcpOptions: { Domain: 'corp.test\nserver=1.1.1.1' } }, 'Enter a valid domain name'],
    [{ DhcpOptions: { DnsServers: '10.0.0.256' } }, 'IP Addresses are not valid'],
    [
      { DhcpOptions: { DnsServers: [1, 2, 3, 4, 5].map((n) => `10.0.0.${n}`) } },
      'IP Addresses are not valid',
    ],
    [{ VpnParams: { User: { Domains: 'a.test, not a domain' } } }, 'Domains are not valid'],
  ])('%j is refused', (input, message) => expect(dhcp(input)).rejects.toThrow(message));
});

test("a legacy range's network cannot be edited", async () => {
  const legacy = await blankRange(call);
  const { VpcId, back: SubnetId } = legacy;
  const InstanceId = await legacy.add();
  await server.services.db.updateTable('ranges').set({ locked: true }).where('id', '=', VpcId).execute();
  const message = 'Editing the network of a legacy range is not allowed';
  await expect(save({ VpcId, SubnetId, Delete: true })).rejects.toThrow(message);
  await expect(dhcp({ VpcId })).rejects.toThrow(message);
  await expect(call(saveSystemNetwork, { VpcId, InstanceId, SubnetId })).rejects.toThrow(message);
});
