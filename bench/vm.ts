// A range with one virtual machine, from the first API call to an SSH sign-in, beside bare QEMU on the same image.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { getHosting } from '../src/contract/hosts/hosting.ts';
import { deleteRange } from '../src/contract/ranges/lifecycle/endpoints.ts';
import { generateSshKey } from '../src/engine/ssh-keys.ts';
import { connectSsh, runOverSsh } from '../src/engine/ssh.ts';
import { createLayout, runFolderOf, topGroupOf } from '../src/host/layout.ts';
import { clearRunning } from '../src/host/leftovers.ts';
import { inGroup } from '../src/host/linux/cgroups.ts';
import { createNetworkNamespace, inNetwork } from '../src/host/linux/namespaces.ts';
import { connectFromRouter, isListening } from '../src/host/network/dial.ts';
import { macOf } from '../src/host/network/names.ts';
import { ipBatch } from '../src/host/network/router.ts';
import { labelOf } from '../src/host/protocol.ts';
import { readRecord } from '../src/host/records.ts';
import type { Manifest } from '../src/host/storage/manifest.ts';
import { EMULATED_CPU } from '../src/host/vms/command.ts';
import { seedOf, writeSeed } from '../src/host/vms/seed.ts';
import { run } from '../src/os/run.ts';
import { waitUntil } from '../src/os/wait.ts';
import { startInstallation } from '../test/support/installation.ts';
import { blankRange, finished } from '../test/support/ranges.ts';
import { SLOW_MS } from '../test/support/virtual-machines.ts';
import { compare, printMachine } from './report.ts';

const { values: flags } = parseArgs({ options: { rounds: { type: 'string', default: '5' } } });

const ADDRESS = '10.10.0.10';
const [clientKey, hostKey] = [generateSshKey(), generateSshKey()];

const installation = await startInstallation();
const { call, data } = installation;

async function product() {
  const start = performance.now();
  const range = await blankRange(call);
  const { InstanceId } = await finished(call, range.beginAdding({ ImageId: 'debian-vm' }), SLOW_MS);
  await range.output(InstanceId, 'true');
  const ms = performance.now() - start;
  await finished(call, call(deleteRange, { vpcId: range.VpcId }));
  return ms;
}

/** Only QEMU is timed, as root and with no sandbox. Its network, seed and empty disk are made beforehand. */
async function bareQemu(image: string, emulated: boolean) {
  const place = createLayout(`${labelOf(data)}-floor`, data).range('floor');
  const system = place.system('vm');
  const disk = join(data, 'floor.qcow2');
  mkdirSync(system.run, { recursive: true });
  try {
    createNetworkNamespace(place.namespace);
    await ipBatch(place, [
      'tuntap add tap0 mode tap',
      'address add 10.10.0.1/24 dev tap0',
      'link set tap0 up',
    ]);
    const dhcp = `--conf-file=/dev/null --port=0 --no-ping --leasefile-ro --pid-file= --dhcp-range=${ADDRESS},${ADDRESS}`;
    await inNetwork(place.namespace, () => run(inGroup(place.group, ['dnsmasq', ...dhcp.split(' ')])));
    await run(['qemu-img', 'create', '-q', '-f', 'qcow2', '-F', 'qcow2', '-b', image, disk]);
    await writeSeed(system, {
      id: 'floor',
      hostname: 'floor',
      domain: '',
      interfaces: [{ subnetId: '', address: ADDRESS }],
      authorizedKey: clientKey.publicKey,
      hostKey: hostKey.privateKey,
    });

    const options = [
      `-machine q35,smm=off -accel ${emulated ? `tcg -cpu ${EMULATED_CPU}` : 'kvm -cpu host'} -m 1G`,
      '-nodefaults -display none -device VGA',
      `-drive if=virtio,file=${disk} -drive if=virtio,format=raw,readonly=on,file=${seedOf(system)}`,
      `-netdev tap,id=net,ifname=tap0,script=no -device virtio-net-pci,netdev=net,romfile=,mac=${macOf(ADDRESS)}`,
    ].flatMap((line) => line.split(' '));
    const start = performance.now();
    const qemu = inNetwork(place.namespace, () => spawn('qemu-system-x86_64', options, { stdio: 'inherit' }));
    const ended = once(qemu, 'exit');
    try {
      await waitUntil(() => qemu.exitCode !== null || isListening(place, ADDRESS, 22, 200), SLOW_MS);
      const socket = await connectFromRouter(place, { host: ADDRESS, port: 22 }, 10_000);
      const client = await connectSsh(
        { dial: () => Promise.resolve(socket) },
        { rangeId: '', address: ADDRESS, hostPublicKey: hostKey.publicKey, privateKey: clientKey.privateKey },
      );
      await runOverSsh(client, { command: 'true', signal: AbortSignal.timeout(SLOW_MS), onOutput() {} });
      // The guest is about to be killed, and would never close its end. The client lets go only of an open socket.
      socket.destroy();
      return performance.now() - start;
    } finally {
      qemu.kill('SIGKILL');
      await ended;
    }
  } finally {
    await clearRunning({ group: topGroupOf(place.label), run: runFolderOf(place.label) });
  }
}

try {
  await installation.hostReady();
  printMachine();
  // The first builds the image, and finds out about KVM.
  await product();
  const emulated = (await call(getHosting, {})).Hosts[0]!.Emulates!;
  const [layer] = readRecord<Manifest>(join(data, 'host/images/debian-vm.json'))!.layers;
  const image = join(data, 'host/layers', layer!.id, 'disk.qcow2');
  const title = `Launch, debian-vm, ${emulated ? 'emulated' : 'under KVM'}; the floor is bare QEMU`;
  await compare(title, Number(flags.rounds), 1.2, product, () => bareQemu(image, emulated));
} finally {
  await installation.remove();
}
