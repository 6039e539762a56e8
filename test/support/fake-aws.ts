import { randomUUID } from 'node:crypto';
import { beginAwsSetup, connectRole, setAwsRegions } from '../../src/contract/hosts/aws/endpoints.ts';
import type { AwsRegion } from '../../src/contract/hosts/aws/entities.ts';
import type { AwsGateway, AwsPlace } from '../../src/engine/aws-gateway.ts';
import type { Holding } from '../../src/engine/provider.ts';
import { catalog } from '../../src/providers/aws/catalog/catalog.ts';
import { roleStack } from '../../src/providers/aws/connect/role-template.ts';
import { FakeProvider } from './fake-provider.ts';
import type { TestUser } from './server.ts';

class FakeRegion extends FakeProvider {
  override types = catalog.types;
  override kind = 'aws' as const;
  override capabilities = {
    Containers: false,
    Imports: false,
    Amis: true,
    SavesAtOnce: false,
    InBackup: false,
    Billed: true,
  };
  override adminBox = { ...catalog.adminBox, hasConsole: false };
  override machine = undefined;
  override imports = undefined;
  override screens = undefined;
  account = this;
  override images = () => [...catalog.images];

  vpcQuota = Infinity;
  vcpuQuota = Infinity;
  password?: string;

  overQuota = async ({ ranges, vcpu }: { ranges: number; vcpu: number }) => {
    if (this.ranges.size + ranges > this.vpcQuota) return `VPCs: ${ranges} more`;
    return vcpu > this.vcpuQuota ? `vCPUs: ${vcpu} more` : undefined;
  };
  windowsPassword = async () => this.password;
  holdings = async (): Promise<Holding[]> => [
    ...[...this.ranges].flatMap(([rangeId, { systems }]) => [
      { kind: 'VPC', id: `aws-${rangeId}`, rangeId },
      ...[...systems.keys()].map((systemId) => ({
        kind: 'instance',
        id: `aws-${systemId}`,
        rangeId,
        systemId,
      })),
    ]),
    ...[...this.disks].map((diskId) => ({ kind: 'AMI', id: `aws-${diskId}`, diskId })),
  ];
}

/** The real provider is a plain object, which the server spreads. */
function asPlainObject(region: FakeRegion) {
  const methods = Object.getOwnPropertyNames(FakeProvider.prototype) as (keyof FakeProvider)[];
  const bound = methods.map((name) => [name, (region[name] as Function).bind(region)]);
  return Object.assign({}, region, Object.fromEntries(bound));
}

/** AWS in memory, for tests of the server's own rules. `test/conformance/aws/` has the real gateway. */
export class FakeAws implements AwsGateway {
  loads = 0;
  /** Why roles are refused, by ARN. */
  badRoles = new Map<string, string>();
  amis = new Map<string, { name: string; windows: boolean; diskGb: number }>();
  copies: string[] = [];
  /** Runs before every copy, and may throw or wait. */
  beforeCopy?: () => unknown;
  #regions = new Map<string, FakeRegion>();

  load = async () => {
    this.loads += 1;
    return this;
  };

  /** It keeps what it holds when its account is forgotten. */
  region(ownerId: string, region = 'us-east-1') {
    const key = `${ownerId} ${region}`;
    if (!this.#regions.has(key)) this.#regions.set(key, new FakeRegion());
    return this.#regions.get(key)!;
  }

  ownAccountId = async () => '999999999999';
  roleProblem = async ({ arn }: { arn: string }) => this.badRoles.get(arn);
  roleStack = roleStack;
  newLaunchKey = async () => randomUUID();

  openProvider({ id, name, ownerId, region }: AwsPlace) {
    return { provider: { ...asPlainObject(this.region(ownerId, region)), id, name }, close() {} };
  }

  async copyDisk(diskId: string, from: AwsPlace, to: AwsPlace) {
    await this.beforeCopy?.();
    if (!this.region(from.ownerId, from.region).disks.has(diskId)) throw new Error('Its AMI is gone');
    this.copies.push(`${diskId} ${to.id}`);
    this.region(to.ownerId, to.region).disks.add(diskId);
  }

  async describeAmi(id: string) {
    const ami = this.amis.get(id);
    if (!ami) throw new Error('No such AMI');
    return ami;
  }
}

export const roleIn = (accountId: string) => `arn:aws:iam::${accountId}:role/tiltyard`;

export async function connectAws(
  { call }: TestUser,
  accountId: string,
  Regions: AwsRegion[] = ['us-east-1'],
) {
  await call(beginAwsSetup, { Region: Regions[0] });
  await call(connectRole, { RoleArn: roleIn(accountId) });
  if (Regions.length > 1) await call(setAwsRegions, { Regions });
}
