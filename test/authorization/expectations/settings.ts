import { checkIn, saveRangeSettings, setLimits } from '../../../src/contract/ranges/lifecycle/settings.ts';
import { saveDhcp, saveSubnet } from '../../../src/contract/ranges/network/endpoints.ts';
import * as systems from '../../../src/contract/ranges/systems/settings.ts';
import { expectation, inRange, onRange } from '../world.ts';

// Each of these calls can be repeated, so one world serves every role.
const editors = { ...onRange('editor'), readOnly: true };

export default [
  expectation(saveRangeSettings, { ...editors, input: inRange({ AutoOff: 2 }) }),
  expectation(checkIn, { ...onRange('limited'), input: inRange({}), readOnly: true }),
  expectation(setLimits, { allowed: 'operator', input: () => ({ RAM: 8, vCPU: 4 }) }),

  expectation(saveDhcp, { ...editors, input: inRange({}) }),
  expectation(saveSubnet, {
    ...editors,
    async input(world) {
      const { VpcId, back } = await world.range();
      return { VpcId, SubnetId: back, Subnet: { Inbound: [] } };
    },
  }),

  expectation(systems.saveSystemInfo, { ...editors, input: inRange({ Name: 'Renamed' }) }),
  expectation(systems.saveCredentials, { ...editors, input: inRange({ Console: null }) }),
  expectation(systems.saveSystemSpecs, { ...onRange('editor'), input: inRange({ Type: 'medium' }) }),
  expectation(systems.saveSystemNetwork, {
    ...onRange('editor'),
    async input(world) {
      const { VpcId, InstanceId, back } = await world.range();
      return { VpcId, InstanceId, SubnetId: back };
    },
  }),
];
