// One boot, which is what `npm test` has time for. The rest is in `test/vm`.
import { readFileSync } from 'node:fs';
import { release } from 'node:os';
import { expect, test } from 'vitest';
import { setPower } from '../../src/contract/ranges/lifecycle/endpoints.ts';
import { saveSubnet } from '../../src/contract/ranges/network/endpoints.ts';
import { EMULATION_NOTICE } from '../../src/contract/ranges/systems/virtual-machines.ts';
import { processesOf } from '../support/leftovers.ts';
import { useMachines } from '../support/machines.ts';
import { ended, finished } from '../support/ranges.ts';
import { addMixedPair, greeting, noVirtualMachines, SLOW_MS } from '../support/virtual-machines.ts';

const machines = useMachines();
const { call } = machines;

test.skipIf(noVirtualMachines)(
  'a container and a virtual machine reach each other by name, until a rule blocks them',
  { timeout: SLOW_MS },
  async () => {
    const range = await machines.blankRange();
    const { VpcId } = range;
    const { box, vm, adding } = await addMixedPair(call, range);

    const { Kind, Emulated, IpAddress } = await range.system(vm);
    expect([Kind, (await range.system(box)).Kind]).toEqual(['vm', 'container']);
    expect((await ended(call, adding)).Stages.at(-1)!.Log.includes(EMULATION_NOTICE)).toBe(Emulated);
    const [name, kernel, address] = (await range.output(vm, 'hostname; uname -r; hostname -I')).split('\n');
    expect([name, address]).toEqual(['vm', IpAddress]);
    expect(kernel).not.toBe(release());

    const statuses = (await processesOf(VpcId, vm)).map((pid) => readFileSync(`/proc/${pid}/status`, 'utf8'));
    const qemu = statuses.find((status) => status.startsWith('Name:\tqemu'));
    for (const line of [/^Uid:\t\d{10}\t/m, /^CapEff:\t0+$/m, /^NoNewPrivs:\t1$/m, /^Seccomp:\t2$/m])
      expect(qemu).toMatch(line);

    expect(await greeting(range, box, 'vm')).toBe('SSH-2.0');
    expect(await greeting(range, vm, 'box')).toBe('SSH-2.0');
    await finished(
      call,
      call(saveSubnet, { VpcId, SubnetId: range.back, Subnet: { Inbound: [], Outbound: [] } }),
    );
    expect(await Promise.all([greeting(range, box, 'vm', 2), greeting(range, vm, 'box', 2)])).toEqual([
      '',
      '',
    ]);

    const { Stages } = await ended(call, call(setPower, { VpcId, Power: 'off', InstanceIds: [vm] }), SLOW_MS);
    expect(Stages[0]!.Log).toContain('shut down cleanly');
    // One that has ended is listed until the host's init has reaped it.
    await expect.poll(() => processesOf(VpcId, vm)).toEqual([]);
  },
);
