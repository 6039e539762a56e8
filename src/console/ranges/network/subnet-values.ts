import { randomId } from '@mantine/hooks';
import type { Subnet } from '../../../contract/ranges/lifecycle/entities.ts';
import { ALL_PORTS, formatPorts, parsePorts } from '../../../contract/ranges/network/ports.ts';
import { type FirewallRule, hasPorts, PORTS_MESSAGE } from '../../../contract/ranges/network/rules.ts';

export type Direction = 'Inbound' | 'Outbound';

type Editable = Pick<Subnet, 'Name' | 'Description' | 'CidrBlock' | Direction>;

/** A rule as its row holds it: the ports are text until they are saved. A stored rule's key is its place. */
export const rowOf = (
  { protocol, ipRange, description, ...ports }: FirewallRule,
  key: number | string = randomId(),
) => ({
  key,
  protocol,
  ports: formatPorts(ports),
  ipRange,
  description,
});

type Row = ReturnType<typeof rowOf>;

const UNREADABLE = { fromPort: Number.NaN, toPort: Number.NaN };

const ruleOf = ({ protocol, ports, ipRange, description }: Row): FirewallRule => ({
  protocol,
  ...(hasPorts({ protocol }) ? (parsePorts(ports) ?? UNREADABLE) : ALL_PORTS),
  ipRange,
  description,
});

export const valuesOf = ({ Name, Description, CidrBlock, Inbound, Outbound }: Editable) => ({
  Subnet: { Name, Description, CidrBlock, Inbound: Inbound.map(rowOf), Outbound: Outbound.map(rowOf) },
});

export type SubnetValues = ReturnType<typeof valuesOf>;

export const subnetOf = ({ Subnet }: SubnetValues): Editable => ({
  ...Subnet,
  Inbound: Subnet.Inbound.map(ruleOf),
  Outbound: Subnet.Outbound.map(ruleOf),
});

export const portProblems = ({ Subnet }: SubnetValues, direction: Direction) =>
  Object.fromEntries(
    Subnet[direction].map((row, index) => [
      `Subnet.${direction}.${index}.ports`,
      hasPorts(row) && !parsePorts(row.ports) ? PORTS_MESSAGE : undefined,
    ]),
  );
