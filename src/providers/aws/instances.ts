// Launching and power, for systems and admin boxes alike.
import { randomUUID } from 'node:crypto';
import * as aws from '@aws-sdk/client-ec2';
import { MINUTE_MS } from '../../contract/units.ts';
import type { Ami } from './catalog/catalog.ts';
import { publicKeyOf } from './launch-key.ts';
import { allInstances, instances, interfaces, keyPairs, type Resource } from './resources.ts';
import { create, findOrCreate, type Site } from './site.ts';
import { filter, nameOf, type Notes, ownedBy, type Owner, taggedAs } from './tags.ts';

export type Instance = Resource<aws.Instance>;

const CLEAN_SHUTDOWN_MS = 5 * MINUTE_MS;

export const stateOf = (instance: aws.Instance | undefined) => instance?.State?.Name;

export const isUp = (instance: aws.Instance | undefined) =>
  stateOf(instance) === 'pending' || stateOf(instance) === 'running';

/** One that is shutting down is past saving, so it does not count. */
export const isAlive = (instance: aws.Instance) => stateOf(instance) !== 'shutting-down';

export const findInstance = async ({ ec2 }: Pick<Site, 'ec2'>, owner: Owner) =>
  (await instances.list(ec2, ownedBy(owner))).find(isAlive);

export const whyDown = ({ id, State, StateReason }: Instance) =>
  new Error(`The instance ${id} is ${State?.Name}: ${StateReason?.Message || 'EC2 gives no reason'}`);

/** As it is now. Throws once it is terminated. */
export async function reread({ ec2 }: Site, id: string) {
  const [instance] = await allInstances(ec2, [filter('instance-id', id)]);
  if (instance && (stateOf(instance) === 'terminated' || !isAlive(instance))) throw whyDown(instance);
  return instance;
}

const inState = async (site: Site, id: string, ...states: aws.InstanceStateName[]) => {
  const instance = await reread(site, id);
  return states.some((state) => state === stateOf(instance)) && instance;
};

/** EC2 takes no orders for an instance that is on its way up or down. */
export async function atRest(site: Site, instance: Instance) {
  if (stateOf(instance) === 'running' || stateOf(instance) === 'stopped') return instance;
  return site.ec2.until(`${instance.id} to come to rest`, () =>
    inState(site, instance.id, 'running', 'stopped'),
  );
}

export async function ensureKeyPair({ ec2, owner, options }: Site) {
  await findOrCreate(ec2, keyPairs, owner, () =>
    ec2.send(
      new aws.ImportKeyPairCommand({
        KeyName: nameOf(owner),
        PublicKeyMaterial: Buffer.from(publicKeyOf(options.launchKey)),
        TagSpecifications: [taggedAs('key-pair', owner)],
      }),
    ),
  );
}

interface Launch {
  owner: Owner;
  notes?: Notes;
  ami: Ami;
  type: string;
  diskGb: number;
  interfaceId: string;
  /** Anyone on the instance can read this. */
  userData: string;
}

function requestOf(site: Site, { owner, notes, ami, type, diskGb, interfaceId, userData }: Launch) {
  const Ebs = {
    VolumeSize: Math.max(diskGb, ami.diskGb),
    VolumeType: 'gp3' as const,
    DeleteOnTermination: true,
  };
  return {
    ImageId: ami.id,
    InstanceType: type as aws._InstanceType,
    MinCount: 1,
    MaxCount: 1,
    KeyName: nameOf(site.owner),
    NetworkInterfaces: [{ NetworkInterfaceId: interfaceId, DeviceIndex: 0 }],
    BlockDeviceMappings: [
      { DeviceName: ami.rootDevice, Ebs },
      // An AMI may ask to keep these, and every revert would then leave a set behind.
      ...ami.otherDevices.map((DeviceName) => ({ DeviceName, Ebs: { DeleteOnTermination: true } })),
    ],
    UserData: Buffer.from(userData).toString('base64'),
    InstanceInitiatedShutdownBehavior: 'stop',
    TagSpecifications: [taggedAs('instance', { ...owner, ...notes }), taggedAs('volume', owner)],
    ClientToken: randomUUID(),
  } satisfies aws.RunInstancesRequest;
}

/** Gives the instance once it is running. It gets no role, so there are no credentials on it to steal. */
export async function launch(site: Site, wanted: Launch) {
  const { ec2, log } = site;
  const { owner, interfaceId } = wanted;
  // The interface is held either by an instance that is going, or by one of ours that is not listed yet.
  const { earlier } = await ec2.until(`the interface ${interfaceId} to come free`, async () => {
    const held = (await interfaces.list(ec2, ownedBy(owner))).find(({ id }) => id === interfaceId);
    if (held?.Status === 'available') return { earlier: undefined };
    const holder = await findInstance(site, owner);
    return holder && { earlier: holder };
  });
  if (earlier) return atRest(site, earlier);

  log(`Launching a ${wanted.type} from ${wanted.ami.id} (${wanted.ami.name})`);
  const request = requestOf(site, wanted);
  // A launch can fail after it was accepted. Only the terminated instance then says why.
  const list: typeof instances.list = async (_, filters) =>
    (await allInstances(ec2, filters)).filter(
      (each) => isUp(each) || each.ClientToken === request.ClientToken,
    );
  const run = () => ec2.send(new aws.RunInstancesCommand(request));
  return atRest(site, await create(ec2, { ...instances, list }, owner, run));
}

export async function start(site: Site, instance: Instance) {
  const rested = await atRest(site, instance);
  if (isUp(rested)) return rested;
  const { id } = instance;
  site.log(`Starting ${id}`);
  await site.ec2.send(new aws.StartInstancesCommand({ InstanceIds: [id] }));
  // Listings may say `stopped` for a while yet, and say it again if the start fails.
  const begun = await site.ec2.poll(site.ec2.pace.settleMs, () => inState(site, id, 'pending', 'running'));
  const started = begun ? await atRest(site, begun) : ((await reread(site, id)) ?? rested);
  if (!isUp(started)) throw whyDown(started);
  return started;
}

export async function stop(site: Site, instance: Instance, { graceful }: { graceful: boolean }) {
  const { ec2, log } = site;
  const rested = stateOf(instance) === 'pending' ? await atRest(site, instance) : instance;
  if (stateOf(rested) === 'stopped') return rested;
  const InstanceIds = [instance.id];
  const stopped = () => inState(site, instance.id, 'stopped');

  if (graceful) {
    await ec2.send(new aws.StopInstancesCommand({ InstanceIds }));
    const result = await ec2.poll(CLEAN_SHUTDOWN_MS, stopped);
    log(result ? `${instance.id} has stopped` : `${instance.id} does not shut down, so it is forced to`);
    if (result) return result;
  }
  await ec2.send(new aws.StopInstancesCommand({ InstanceIds, Force: true, SkipOsShutdown: true }));
  return ec2.until(`${instance.id} to stop`, stopped);
}
