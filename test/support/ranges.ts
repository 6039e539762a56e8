import type { Client } from '../../src/contract/client.ts';
import type { InputOf } from '../../src/contract/endpoint.ts';
import { getRange, launchRange } from '../../src/contract/ranges/lifecycle/endpoints.ts';
import { getOperation } from '../../src/contract/ranges/operations/endpoints.ts';
import { addSystem, execCommand } from '../../src/contract/ranges/systems/endpoints.ts';
import { until } from './waiting.ts';

type Started = { OperationId: string };

/** The operation once it has ended, however it went. */
export async function ended(call: Client, started: Started | Promise<Started>, limitMs?: number) {
  const { OperationId: id } = await started;
  const probe = () =>
    call(getOperation, { id, wait: 10 }).then((operation) => operation.Status !== 'running' && operation);
  return (await until(`operation ${id} ends`, probe, limitMs)) as Exclude<
    Awaited<ReturnType<typeof probe>>,
    false
  >;
}

/** The call's reply, once its operation has succeeded. */
export async function finished<T extends Started>(call: Client, started: T | Promise<T>, limitMs?: number) {
  const operation = await ended(call, started, limitMs);
  if (operation.Status !== 'succeeded')
    throw new Error(`Expected success, got ${JSON.stringify(operation, null, 2)}`);
  return started;
}

export const TWO_SUBNETS = [
  { name: 'Front', cidr: '10.10.0.0/24' },
  { name: 'Back', cidr: '10.10.1.0/24' },
];

/** A handle on a range, as one user. */
export async function openRange(call: Client, VpcId: string) {
  const read = () => call(getRange, { vpcId: VpcId });
  const { Subnets, Host } = await read();
  const [front, back] = Subnets.filter(({ Admin }) => !Admin).map(({ Id }) => Id) as [string, string];

  const beginAdding = (system: Partial<InputOf<typeof addSystem>> = {}) =>
    call(addSystem, {
      VpcId,
      Name: 'box',
      ImageId: 'debian-light',
      Type: /^[a-z]+-[a-z]+-\d$/.test(Host) ? 't3.micro' : 'small',
      SubnetId: front,
      ...system,
    });
  const exec = (InstanceId: string, Command: string) => call(execCommand, { VpcId, InstanceId, Command });

  return {
    VpcId,
    front,
    back,
    read,
    beginAdding,
    exec,
    add: async (system?: Partial<InputOf<typeof addSystem>>) =>
      (await finished(call, beginAdding(system))).InstanceId,
    system: async (id: string) => (await read()).Systems.find(({ InstanceId }) => InstanceId === id)!,

    /** The trimmed output of a command that must succeed. */
    async output(InstanceId: string, command: string) {
      const { ExitCode, Stdout, Stderr } = await exec(InstanceId, command);
      if (ExitCode !== 0) throw new Error(`\`${command}\` ended with ${ExitCode}: ${Stdout}${Stderr}`);
      return Stdout.trim();
    },
  };
}

export type TestRange = Awaited<ReturnType<typeof openRange>>;

/** A running blank range, with the subnets `front` and `back` unless others are given. */
export async function blankRange(call: Client, input: InputOf<typeof launchRange> = {}) {
  const { VpcId } = await finished(call, call(launchRange, { Name: 'Test', Subnets: TWO_SUBNETS, ...input }));
  return openRange(call, VpcId);
}
