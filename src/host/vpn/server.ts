// A range's OpenVPN listens on the host, and its device is in the range's router, so the host needs no route or rule.
// The device lasts as long as the process, and the process as long as the range's control group.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { gatewayOf, prefixOf } from '../../contract/ranges/network/addresses.ts';
import { vpnPoolsOf } from '../../contract/ranges/network/layout.ts';
import { type Ask, dropAllBut, sessionsOn } from '../../contract/ranges/vpn/management.ts';
import { clientFileOf, CLIENTS_FOLDER, serverConfigOf } from '../../contract/ranges/vpn/openvpn.ts';
import type { VpnSpec } from '../../contract/ranges/vpn/spec.ts';
import { talkToOpenVpn } from '../../os/openvpn-socket.ts';
import { run } from '../../os/run.ts';
import { namesIn, type RangePlace } from '../layout.ts';
import { destroyGroup } from '../linux/cgroups.ts';
import { isNamespace } from '../linux/namespaces.ts';
import { isAlive, type ProcessRef } from '../linux/processes.ts';
import { VPN_DEVICE } from '../network/names.ts';
import { ipBatch, linksOf, readRouter } from '../network/router.ts';
import { noteRecord, readRecord } from '../records.ts';
import { startOpenVpn } from './process.ts';

interface VpnRecord {
  version: string;
  /** Of what it was started with. A change takes a restart, where other clients only take other files. */
  configHash: string;
  process: ProcessRef;
}

const hashOf = (text: string) => createHash('sha256').update(text).digest('hex');

function placeOf(range: RangePlace) {
  const folder = join(range.run, 'vpn');
  return {
    folder,
    group: `${range.group}/vpn`,
    record: join(folder, 'vpn.json'),
    config: join(folder, 'server.conf'),
    socket: join(folder, 'management.sock'),
    jail: join(folder, 'jail'),
    /** Its name for the moment that it is on the host. */
    device: `tyvpn${hashOf(range.run).slice(0, 10)}`,
  };
}

const readVpn = (range: RangePlace) => readRecord<VpnRecord>(placeOf(range).record);

function runningVpn(range: RangePlace) {
  const vpn = readVpn(range);
  const standing = isAlive(vpn?.process) && isNamespace(range.namespace);
  return standing && linksOf(range).includes(VPN_DEVICE) ? vpn : undefined;
}

export const vpnVersionOf = (range: RangePlace) => runningVpn(range)?.version;

/** Also true of a start that is under way, or that the last daemon left half done. Ask again in the network's turn. */
export const hasVpnDied = (range: RangePlace) =>
  existsSync(placeOf(range).folder) && !isAlive(readVpn(range)?.process);

const manage = <T>(range: RangePlace, talk: (ask: Ask) => Promise<T>) =>
  talkToOpenVpn(connect(placeOf(range).socket), talk);

export const vpnSessionsOf = async (range: RangePlace) =>
  runningVpn(range) ? manage(range, sessionsOn) : [];

export async function stopVpn(range: RangePlace) {
  const { group, folder } = placeOf(range);
  // A courtesy, without which clients take half a minute to notice.
  if (runningVpn(range)) await manage(range, (ask) => dropAllBut(ask, [], 'RESTART')).catch(() => {});
  await destroyGroup(group);
  rmSync(folder, { recursive: true, force: true });
}

function writeClients(range: RangePlace, { clients }: VpnSpec) {
  const { folder, jail } = placeOf(range);
  const [files, draft] = [join(jail, CLIENTS_FOLDER), join(folder, 'draft')];
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  mkdirSync(files, { recursive: true });
  for (const name of namesIn(files)) if (!clients.some(({ id }) => id === name)) rmSync(join(files, name));
  for (const client of clients) {
    writeFileSync(draft, clientFileOf(client));
    renameSync(draft, join(files, client.id));
  }
}

async function start(range: RangePlace, spec: VpnSpec, config: string) {
  const place = placeOf(range);
  await stopVpn(range);
  if (!readRouter(range)?.network.adminBox.on) throw new Error('The Admin Box is off');
  writeClients(range, spec);
  writeFileSync(place.config, config, { mode: 0o600 });
  const started = await startOpenVpn(place.group, place.config);

  const { admin, attacker } = vpnPoolsOf(spec.cidr);
  await run(['ip', 'link', 'set', 'dev', place.device, 'netns', range.namespace]);
  await ipBatch(range, [
    `link set dev ${place.device} name ${VPN_DEVICE} up`,
    ...[admin, attacker].map((pool) => `address add ${gatewayOf(pool)}/${prefixOf(pool)} dev ${VPN_DEVICE}`),
  ]);
  return started;
}

async function changeClients(range: RangePlace, spec: VpnSpec) {
  writeClients(range, spec);
  const kept = spec.clients.map(({ id }) => id);
  await manage(range, (ask) => dropAllBut(ask, kept, 'HALT'));
}

export async function ensureVpn(range: RangePlace, spec: VpnSpec, listen: string) {
  const place = placeOf(range);
  const config = serverConfigOf(spec, { ...place, listen });
  const [configHash, before] = [hashOf(config), runningVpn(range)];
  try {
    const current = before?.configHash === configHash ? before.process : undefined;
    if (current) await changeClients(range, spec);
    const process = current ?? (await start(range, spec, config));
    noteRecord(place.record, { version: spec.version, configHash, process } satisfies VpnRecord);
  } catch (error) {
    // One that may still carry a revoked client must not run on.
    await stopVpn(range);
    throw error;
  }
}
