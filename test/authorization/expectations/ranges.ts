import { getRangeDetails } from '../../../src/contract/exercises/team-ranges/endpoints.ts';
import * as ranges from '../../../src/contract/ranges/lifecycle/endpoints.ts';
import { getOperation, listOperations } from '../../../src/contract/ranges/operations/endpoints.ts';
import * as systems from '../../../src/contract/ranges/systems/endpoints.ts';
import { TWO_SUBNETS } from '../../support/ranges.ts';
import { expectation, inRange, onRange, STRANGERS } from '../world.ts';

const unreachable = { passesWith: 'system_unreachable', readOnly: true } as const;

export default [
  expectation(ranges.listRanges, { allowed: 'outsider', input: () => ({}) }),
  expectation(getRangeDetails, { ...onRange('limited'), input: inRange({}), readOnly: true }),
  expectation(ranges.launchRange, {
    allowed: ['outsider', 'creator', 'manager', 'operator'],
    input: () => ({ Name: 'New', Subnets: TWO_SUBNETS }),
  }),
  expectation(ranges.setPower, { ...onRange('viewer'), input: inRange({ Power: 'off' }) }),
  expectation(ranges.retryRange, {
    ...onRange('viewer'),
    input: inRange({}),
    passesWith: 'wrong_state',
    readOnly: true,
  }),
  expectation(ranges.getSshKey, { ...onRange('editor'), input: inRange({ Type: 'pem' }), readOnly: true }),
  expectation(ranges.deleteRange, { ...onRange('editor'), input: inRange({}) }),
  expectation(ranges.forceDeleteRange, { allowed: 'operator', input: inRange({}) }),

  expectation(listOperations, { ...onRange('viewer'), input: inRange({}) }),
  expectation(getOperation, {
    allowed: 'viewer',
    hiddenFrom: [...STRANGERS, 'limited'],
    input: async (world) => ({ id: (await (await world.range()).read()).OperationId }),
  }),

  expectation(systems.getImages, { ...onRange('limited'), input: inRange({}), readOnly: true }),
  expectation(systems.findSystems, { allowed: 'outsider', input: () => ({ search: 'web' }) }),
  expectation(systems.addSystem, {
    ...onRange('editor'),
    async input(world) {
      const { VpcId, front } = await world.range();
      return { VpcId, Name: 'New', ImageId: 'debian', Type: 'small', SubnetId: front };
    },
  }),
  expectation(systems.deleteSystem, { ...onRange('editor'), input: inRange({}) }),
  expectation(systems.execCommand, {
    ...onRange('limited'),
    input: inRange({ Command: 'true' }),
    ...unreachable,
  }),
  expectation(systems.openConsole, { ...onRange('limited'), input: inRange({}), readOnly: true }),
  expectation(systems.openTerminal, { ...onRange('limited'), input: inRange({}) }),
];
