import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Netmask } from 'netmask';
import { gatewayOf } from '../../contract/ranges/network/addresses.ts';
import { dnsOptions, hostLines } from '../../contract/ranges/network/way-out.ts';
import { run } from '../../os/run.ts';
import type { RangePlace } from '../layout.ts';
import { destroyGroup, inGroup } from '../linux/cgroups.ts';
import { inNetwork } from '../linux/namespaces.ts';
import { isAlive, processRef, type ProcessRef, signalProcess } from '../linux/processes.ts';
import type { Network } from '../protocol.ts';
import { bridgeOf, macOf } from './names.ts';
import { UPLINK_RESOLVER } from './ruleset.ts';

export interface Dnsmasq {
  process: ProcessRef;
  /** What it was started with. A change takes a restart, where new hosts only take a signal. */
  options: string[];
  names: string[];
}

function optionsOf(range: RangePlace, network: Network) {
  const { subnets, domain, dnsServers } = network;
  const perSubnet = subnets.flatMap(({ cidr }) => {
    const [tag, gateway, { base, mask }] = [bridgeOf(cidr), gatewayOf(cidr), new Netmask(cidr)];
    return [
      `--dhcp-range=set:${tag},${base},static,${mask},1d`,
      `--dhcp-option=tag:${tag},option:router,${gateway}`,
      `--dhcp-option=tag:${tag},option:dns-server,${dnsServers.join(',') || gateway}`,
    ];
  });
  return [
    ...'--conf-file=/dev/null --no-poll --log-facility=/dev/null --quiet-dhcp'.split(' '),
    ...'--dhcp-authoritative --no-ping --leasefile-ro --dhcp-ignore-names --dhcp-lease-max=65536'.split(' '),
    ...dnsOptions(network, UPLINK_RESOLVER).map((option) => `--${option}`),
    `--pid-file=${join(range.run, 'dnsmasq.pid')}`,
    `--addn-hosts=${join(range.run, 'hosts')}`,
    `--dhcp-hostsfile=${join(range.run, 'leases')}`,
    ...perSubnet,
    ...(domain ? [`--dhcp-option=option:domain-name,${domain}`] : []),
  ];
}

function writeHosts(range: RangePlace, network: Network) {
  const names = hostLines(network);
  const leases = network.hosts.flatMap(({ addresses }) =>
    addresses.map((address) => `${macOf(address)},${address}`),
  );
  writeFileSync(join(range.run, 'hosts'), `${names.join('\n')}\n`);
  writeFileSync(join(range.run, 'leases'), `${leases.join('\n')}\n`);
  return names;
}

/** DHCP and DNS for a range. It is ready when this returns. */
export async function ensureDnsmasq(
  range: RangePlace,
  network: Network,
  current: Dnsmasq | undefined,
): Promise<Dnsmasq> {
  const options = optionsOf(range, network);
  const names = writeHosts(range, network);
  // dnsmasq copies a name into the lease for its address, and would go on answering with it.
  const noneDropped = current?.names.every((name) => names.includes(name));
  if (current && noneDropped && isAlive(current.process) && current.options.join(' ') === options.join(' ')) {
    signalProcess(current.process, 'SIGHUP');
    return { ...current, names };
  }

  const group = `${range.group}/dnsmasq`;
  await destroyGroup(group);
  await inNetwork(range.namespace, () => run(inGroup(group, ['dnsmasq', ...options])));
  return {
    process: processRef(Number(readFileSync(join(range.run, 'dnsmasq.pid'), 'utf8'))),
    options,
    names,
  };
}
