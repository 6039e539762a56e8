import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import * as ec2 from '@aws-sdk/client-ec2';
import { beforeAll, describe, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import type { AwsGateway, AwsPlace } from '../../src/engine/aws-gateway.ts';
import { connectEc2 } from '../../src/providers/aws/api.ts';
import { catalog } from '../../src/providers/aws/catalog/catalog.ts';
import { createGateway } from '../../src/providers/aws/connect/gateway.ts';
import { roleTemplate } from '../../src/providers/aws/connect/role-template.ts';
import { ACTIONS } from '../../src/providers/aws/policy.ts';
import { allInstances } from '../../src/providers/aws/resources.ts';
import type { Fault } from '../support/aws/double.ts';
import { permits, STATEMENTS } from '../support/aws/iam.ts';
import { network, system, work } from '../support/aws/specs.ts';
import { createStack, runCallBack } from '../support/aws/stacks.ts';
import { useAwsDouble } from '../support/aws/use-double.ts';
import { freePort } from '../support/scratch.ts';

const REGION = 'us-east-1';
const externalId = 'tiltyard-0123456789abcdef0123';
const parameters = { serverAccountId: '123456789012', externalId };

describe('the template', () => {
  test('grants every action that the provider calls, and no other', () => {
    expect(new Set(STATEMENTS.flatMap(({ Action }) => Action))).toEqual(new Set(ACTIONS));
  });

  test('asks for our tag in every call but those that list or make something', () => {
    const isOpen = (action: string, type: string) => permits(action, [{ type, tags: {} }], {});
    const changes = ACTIONS.filter((action) => /^ec2:(?!Describe)/.test(action));
    expect(changes.filter((action) => isOpen(action, 'anything'))).toEqual([
      'ec2:AllocateAddress',
      'ec2:CopyImage',
      'ec2:CreateDhcpOptions',
      'ec2:CreateImage',
      'ec2:CreateInternetGateway',
      'ec2:CreateNetworkInterface',
      'ec2:CreateRouteTable',
      'ec2:CreateSecurityGroup',
      'ec2:CreateSubnet',
      'ec2:CreateVpc',
      'ec2:ImportKeyPair',
      'ec2:RunInstances',
    ]);
  });

  test('has a function that reports the role until it is taken, and always lets the stack finish', async () => {
    const statuses = [400, 200];
    const reports: unknown[] = [];
    const server = createServer((request, response) => {
      void json(request).then((report) => {
        reports.push(report);
        response.writeHead(statuses.shift()!).end();
      });
    });
    const port = await freePort();
    await once(server.listen(port, '127.0.0.1'), 'listening');
    const template = roleTemplate({
      ...parameters,
      callBack: { url: 'https://range.test/back', token: 'once' },
    });
    const stack = { StackId: 'stack', RoleArn: 'role' };

    for (const type of ['Create', 'Delete']) {
      expect(await runCallBack(template, stack, `http://127.0.0.1:${port}`, type)).toEqual({
        method: 'PUT',
        type: undefined,
        body: expect.objectContaining({ Status: 'SUCCESS', StackId: 'stack', RequestId: 'request' }),
      });
    }
    server.close();
    expect(reports).toEqual(Array(2).fill({ ...stack, ExternalId: externalId, Token: 'once' }));
  });
});

describe('on the double', () => {
  const double = useAwsDouble();
  let gateway: AwsGateway;
  beforeAll(() => {
    gateway = createGateway({ endpoint: double.access.endpoint, credentials: double.access.credentials });
  });

  async function placeIn(accountId: string, region = REGION): Promise<AwsPlace> {
    const { RoleArn: arn } = await createStack(double, accountId, roleTemplate(parameters));
    const launchKey = await gateway.newLaunchKey();
    return {
      id: region,
      name: region,
      ownerId: `org-${accountId}`,
      accountId,
      region,
      role: { arn, externalId },
      launchKey,
    };
  }

  test("the template's role is taken with its own ExternalId only, and one that asks for none is refused", async () => {
    expect(await gateway.ownAccountId(REGION)).toBe(parameters.serverAccountId);
    const { role } = await placeIn('111111111111');
    expect(await gateway.roleProblem(role!, REGION)).toBeUndefined();
    expect(await gateway.roleProblem({ ...role!, externalId: 'of-another' }, REGION)).toContain(
      'cannot assume',
    );

    const template = parse(roleTemplate(parameters));
    delete template.Resources.Role.Properties.AssumeRolePolicyDocument.Statement[0].Condition;
    const { RoleArn: arn } = await createStack(double, '111111111111', stringify(template));
    expect(await gateway.roleProblem({ arn, externalId }, REGION)).toContain('without your ExternalId');

    const cutOff = createGateway({ ...double.access, endpoint: `http://127.0.0.1:${await freePort()}` });
    expect(await cutOff.roleProblem(role!, REGION)).toContain('could not be checked');
  });

  test("the role cannot save, alter or build in what is the account's own", async () => {
    const owner = new ec2.EC2Client(double.unguarded);
    const [ImageId, InstanceType] = ['ami-00000000000000001', 't3.micro'] as const;
    const BlockDeviceMappings = [{ DeviceName: '/dev/xvda', Ebs: { VolumeSize: 8 } }];
    const launch = { ImageId, InstanceType, BlockDeviceMappings, MinCount: 1, MaxCount: 1 };
    const { Instances } = await owner.send(new ec2.RunInstancesCommand(launch));
    const { InstanceId, SubnetId, VpcId } = Instances![0]!;
    const { SecurityGroups } = await owner.send(new ec2.DescribeSecurityGroupsCommand());
    const everyPort = { IpProtocol: '-1', CidrIp: '0.0.0.0/0' };
    const save = new ec2.CreateImageCommand({ InstanceId, Name: 'taken' });
    const Tags = [{ Key: 'tiltyard:installation', Value: 'ours' }];
    const tag = new ec2.CreateTagsCommand({ Resources: [InstanceId!], Tags });

    const { during, close } = connectEc2(double.access);
    for (const command of [
      save,
      tag,
      new ec2.ModifyInstanceAttributeCommand({ InstanceId, InstanceType: { Value: 't3.large' } }),
      new ec2.AuthorizeSecurityGroupIngressCommand({ GroupId: SecurityGroups![0]!.GroupId, ...everyPort }),
      new ec2.CreateSubnetCommand({ VpcId, CidrBlock: '172.31.200.0/24' }),
      new ec2.CreateNetworkInterfaceCommand({ SubnetId }),
      new ec2.RunInstancesCommand({ ...launch, SubnetId }),
    ])
      await expect(during().send(command as any), command.constructor.name).rejects.toThrow('may not call');

    await owner.send(tag);
    await expect.poll(async () => (await allInstances(during(), []))[0]?.State?.Name).toBe('running');
    expect((await during().send(save).finally(close)).ImageId).toMatch(/^ami-/);
  });

  test('every stock image is found, and a custom AMI is described', async () => {
    const place = await placeIn('111111111111');
    for (const { Id, Category } of catalog.images)
      expect(await gateway.describeAmi(Id, place, work.signal)).toMatchObject({
        windows: Category === 'Windows',
      });
    expect((await gateway.describeAmi('ami-00000000000000001', place, work.signal)).name).toMatch(
      /^debian-12/,
    );
    await expect(gateway.describeAmi('ami-0badbad0', place, work.signal)).rejects.toThrow('no such AMI');
  });

  test('a disk is copied to another account and region once, whatever fails, and is then closed again', async () => {
    const [from, to] = [await placeIn('222222222222'), await placeIn('333333333333', 'eu-west-1')];
    const [source, target] = [gateway.openProvider(from), gateway.openProvider(to)];
    await source.provider.ensureNetwork('range', network(), work);
    await source.provider.ensureSystem('range', system(), work);
    await source.provider.saveDisks('range', [{ systemId: 'web', diskId: 'disk' }], work);
    const original = (await source.provider.account!.holdings()).find(({ kind }) => kind === 'AMI')!.id;
    const held = async () =>
      (await target.provider.account!.holdings()).map(({ kind, diskId }) => `${kind} ${diskId}`).sort();
    const isOpen = () =>
      gateway.describeAmi(original, { ...to, region: REGION }, work.signal).then(Boolean, () => false);
    function copyWith(fault: Fault | undefined) {
      const faults = [fault];
      double.faultOf = ({ action }) => (action === 'CopyImage' ? faults.pop() : undefined);
      return gateway.copyDisk('disk', from, to, work.signal);
    }

    await expect(copyWith({ refuse: 'ResourceLimitExceeded' })).rejects.toThrow('ResourceLimitExceeded');
    expect([await held(), await isOpen()]).toEqual([[], false]);
    for (const fault of ['error', 'lost', 'twice'] as const) {
      await target.provider.removeDisks(['disk'], work);
      await copyWith(fault);
      await copyWith(undefined);
      expect([fault, await held(), await isOpen()]).toEqual([fault, ['AMI disk', 'snapshot disk'], false]);
    }

    await source.provider.removeDisks(['disk'], work);
    await target.provider.ensureNetwork('range', network(), work);
    await target.provider.ensureSystem('range', system({ savedDiskId: 'disk' }), work);
    const copy = (await target.provider.account!.holdings()).find(({ kind }) => kind === 'AMI')!.id;
    const instances = await double.instances({ account: to.accountId, region: to.region });
    expect(instances.map(({ imageId }) => imageId)).toContain(copy);
    for (const { close } of [source, target]) close();
  });
});
