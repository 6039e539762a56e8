// From a Ludus range config to a range file.
import { Document, visit } from 'yaml';
import { ApiError } from '../../../../contract/errors.ts';
import { rangeFile } from '../../../../contract/library/range-files/range-file.ts';
import { namedPeers } from '../../../../contract/library/range-files/rules.ts';
import { MAX_SUBNETS, TOO_MANY_SUBNETS } from '../../../../contract/ranges/lifecycle/endpoints.ts';
import { addressAt, firstFreeAddress, isReserved } from '../../../../contract/ranges/network/addresses.ts';
import { DEFAULT_RANGE_CIDR } from '../../../../contract/ranges/network/layout.ts';
import { suggestHostname } from '../../../../contract/ranges/network/validation.ts';
import type { SystemType } from '../../../../contract/ranges/systems/entities.ts';
import { isReference } from '../../../library/range-files/resolve.ts';
import { createFindings, type Findings, refusalOf } from '../findings.ts';
import { cleanedTo } from '../values.ts';
import { allowListsOf, subnetOf } from './allow-lists.ts';
import { type Machine, readLudusConfig } from './config.ts';

interface Order {
  path: string;
  bytes: Buffer;
  name?: string;
  /** By template. */
  images: Record<string, string>;
  /** What this installation has. */
  offered: { images: string[]; types: readonly SystemType[] };
}

const LIKENESSES = [
  [/kali|parrot/i, 'attacker'],
  [/(debian|ubuntu).*desktop/i, 'desktop'],
  [/debian|ubuntu|rocky|alma|centos|fedora|linux/i, 'debian'],
] as const;

function imageFor(template: string, { images, offered }: Order) {
  const known = (wanted = '') => offered.images.find((image) => image.toLowerCase() === wanted.toLowerCase());
  const chosen = Object.hasOwn(images, template) ? images[template] : undefined;
  if (chosen === undefined)
    return (
      known(template) ??
      known(template.replace(/-template$/, '')) ??
      known(LIKENESSES.find(([like]) => like.test(template))?.[1]) ??
      ''
    );
  if (chosen === '' || isReference(chosen)) return chosen;
  const found = known(chosen);
  if (found) return found;
  throw ApiError.onField(
    'Images',
    `There is no image "${chosen}". Choose one of: ${offered.images.join(', ')}`,
  );
}

function typeFor({ vm_name, ram_gb, cpus }: Machine, types: readonly SystemType[], findings: Findings) {
  const bySize = types.toSorted((a, b) => a.RAM - b.RAM || a.vCPU - b.vCPU);
  const fitting = bySize.find(({ RAM, vCPU }) => RAM >= ram_gb && vCPU >= cpus);
  if (!fitting) findings.note('These ask for more than the largest type, and get that', vm_name);
  return (fitting ?? bySize.at(-1))?.Id;
}

/** Machines keep their last octet, unless it is one that we reserve. */
function place(machines: Machine[], path: string, findings: Findings) {
  const wanted = ({ vlan, ip_last_octet: octet }: Machine) => addressAt(subnetOf(vlan), octet);
  const addresses = new Set(machines.map(wanted));
  // A rule would take a system of such a name for the peer of that name.
  const hostnames = new Set(namedPeers(DEFAULT_RANGE_CIDR).keys());
  function freeIn(vlan: number) {
    const address = firstFreeAddress(subnetOf(vlan), addresses);
    if (!address) throw refusalOf(path, `VLAN ${vlan} has no free address left`);
    addresses.add(address);
    return address;
  }
  const placed = machines.map((machine) => {
    const hostname = suggestHostname(
      (machine.hostname ?? machine.vm_name).replaceAll(/\{\{[^{}]*\}\}/g, ''),
      hostnames,
    );
    hostnames.add(hostname);
    const moves = isReserved(subnetOf(machine.vlan), wanted(machine));
    const address = moves ? freeIn(machine.vlan) : wanted(machine);
    if (moves)
      findings.note('These had a reserved address, and move with their rules', `${hostname} to ${address}`);
    return { machine, hostname, address };
  });
  return { placed, freeIn };
}

function yamlOf(file: object) {
  const document = new Document(file, { aliasDuplicateObjects: false });
  visit(document, {
    Map(_key, node) {
      node.flow = node.has('from') || node.has('to');
    },
  });
  return document.toString({ lineWidth: 0 });
}

export function convertLudusConfig(order: Order) {
  const { path } = order;
  const findings = createFindings();
  const { machines, network } = readLudusConfig(path, order.bytes, findings);
  const ids = [...new Set(machines.map(({ vlan }) => vlan))].toSorted((a, b) => a - b);
  if (ids.length >= MAX_SUBNETS) throw refusalOf(`${path}: ludus`, TOO_MANY_SUBNETS);
  const images = new Map(machines.map(({ template }) => [template, imageFor(template, order)]));
  const stray = Object.keys(order.images).find((template) => !images.has(template));
  if (stray)
    throw ApiError.onField(
      'Images',
      `No machine has the template "${stray}". There are: ${[...images.keys()].join(', ')}`,
    );

  const { placed, freeIn } = place(machines, path, findings);
  const kept = placed.filter(({ machine, hostname }) => {
    if (!images.get(machine.template))
      findings.note('These have no image, and are left out', `${hostname} (${machine.template})`);
    return images.get(machine.template);
  });
  const vlans = ids.map((id) => ({
    id,
    members: [
      {},
      ...kept.flatMap(({ machine, hostname }) =>
        machine.vlan === id ? { octet: machine.ip_last_octet, hostname } : [],
      ),
    ],
  }));
  const file = {
    name: order.name ?? (cleanedTo(path.replace(/\.ya?ml$/i, ''), 100) || 'Ludus range'),
    cidr: DEFAULT_RANGE_CIDR,
    attackerInterface: freeIn(ids.at(-1) ?? 0),
    subnets: [
      ...allowListsOf(path, network, vlans, findings),
      // The admin subnet's usual place is in the last VLAN that Ludus allows.
      ...(ids.includes(255)
        ? [{ name: 'Admin', cidr: `${addressAt(DEFAULT_RANGE_CIDR, 0)}/28`, admin: true }]
        : []),
    ],
    systems: kept.map(({ machine, hostname, address }) => ({
      hostname,
      image: images.get(machine.template),
      type: typeFor(machine, order.offered.types, findings),
      address,
    })),
  };
  for (const { path: at, message } of rangeFile.safeParse(file).error?.issues ?? [])
    findings.fault(`${path}: as a range file: ${at.join('.')}`, message);
  findings.refuseIfFaulty();

  const Templates = Array.from(images, ([Template, Image]) => ({
    Template,
    Image,
    Machines: placed.flatMap(({ machine, hostname }) => (machine.template === Template ? hostname : [])),
  }));
  return { File: yamlOf(file), Templates, Warnings: findings.warnings() };
}
