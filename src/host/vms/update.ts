// Changes to a machine that is running: its second card, and whatever its seed says.
import { z } from 'zod';
import { type BootRecord, noteBoot } from '../containers/boot-record.ts';
import type { RangePlace, SystemPlace } from '../layout.ts';
import { macOf } from '../network/names.ts';
import type { System } from '../protocol.ts';
import { waitForSystem } from '../starvation.ts';
import { requireSystem } from '../storage/disk.ts';
import { cardIdOf, cardOf } from './command.ts';
import { machineOf } from './disk.ts';
import { type Ask, withAgent, withMonitor } from './qmp.ts';
import { writeSeed } from './seed.ts';
import { plugTaps } from './taps.ts';

const LIMIT_MS = 20_000;

/** What the built-in image reads its seed with. Other guests read theirs only when they boot. */
const TAKE_SEED = '/usr/local/sbin/take-seed';

const devices = z.array(z.object({ name: z.string() }));
const cards = z.array(z.object({ 'hardware-address': z.string().optional() }));
const started = z.object({ pid: z.int() });
const status = z.object({ exited: z.boolean(), exitcode: z.int().optional() });

/** A card goes only once the guest has let go of it. Its cable is out by then, whatever the guest does. */
function swapCard(system: SystemPlace, position: number, address: string | undefined) {
  const id = cardIdOf(position);
  return withMonitor(system, async (ask) => {
    const gone = async () =>
      !devices.parse(await ask('qom-list', { path: '/machine/peripheral' })).some(({ name }) => name === id);
    if (!(await gone())) await ask('device_del', { id });
    if (!(await waitForSystem(system, gone, LIMIT_MS))) return false;
    if (address)
      await ask('device_add', cardOf(machineOf(requireSystem(system)).hardware, position, address));
    return true;
  });
}

async function takeSeed(system: SystemPlace, ask: Ask, { interfaces }: System) {
  await waitForSystem(
    system,
    async () => {
      const seen = cards
        .parse(await ask('guest-network-get-interfaces'))
        .map((card) => card['hardware-address']);
      return interfaces.every(({ address }) => seen.includes(macOf(address)));
    },
    LIMIT_MS,
  );
  const program = started.parse(await ask('guest-exec', { path: TAKE_SEED }));
  let exitCode: number | undefined;
  await waitForSystem(
    system,
    async () => {
      const { exited, exitcode } = status.parse(await ask('guest-exec-status', program));
      exitCode = exitcode;
      return exited;
    },
    2 * LIMIT_MS,
  );
  return exitCode === 0;
}

/** Whether the guest took the change. One that did not gets it at its next boot. */
export async function updateVm(range: RangePlace, system: SystemPlace, boot: BootRecord, spec: System) {
  const taps = boot.machine?.taps ?? [];
  await writeSeed(system, spec);
  await plugTaps(range, taps, spec.interfaces);
  let taken = true;
  for (const position of taps.keys()) {
    const [before, address] = [boot.spec, spec].map(({ interfaces }) => interfaces[position]?.address);
    if (address !== before && !(await swapCard(system, position, address).catch(() => false))) taken = false;
  }
  taken &&= await withAgent(system, (ask) => takeSeed(system, ask, spec));
  noteBoot(system, { ...boot, spec });
  return taken;
}
