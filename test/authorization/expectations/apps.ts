import * as terminals from '../../../src/contract/connect/terminals/endpoints.ts';
import { connectToApp, saveApp } from '../../../src/contract/ranges/apps/endpoints.ts';
import { anEvent } from '../../support/events.ts';
import { expectation, inRange, onRange, STRANGERS } from '../world.ts';

const site = { AppName: 'Site', Url: 'http://box/', Attacker: true };

export default [
  expectation(saveApp, { ...onRange('editor'), input: inRange(site), readOnly: true }),
  expectation(connectToApp, {
    ...onRange('limited'),
    readOnly: true,
    async input(world) {
      const { VpcId } = await world.range();
      return { VpcId, ...(await world.people.editor.call(saveApp, { VpcId, ...site })) };
    },
  }),

  expectation(terminals.listTerminals, { ...onRange('manager'), input: inRange({}) }),
  expectation(terminals.watchTerminal, { ...onRange('manager'), input: inRange({ TerminalId: 'term-0' }) }),
  expectation(terminals.listEventTerminals, {
    allowed: 'manager',
    hiddenFrom: [...STRANGERS, 'limited', 'viewer', 'editor', 'creator'],
    input: async ({ server, people }) => ({
      eventId: (await anEvent(server, { manager: people.manager })).eventId,
    }),
  }),
];
