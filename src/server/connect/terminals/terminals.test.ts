import { once } from 'node:events';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { blankRange } from '../../../../test/support/ranges.ts';
import { type TestUser, useTestServer } from '../../../../test/support/server.ts';
import { terminalAt } from '../../../../test/support/terminals.ts';
import { listTerminals, watchTerminal } from '../../../contract/connect/terminals/endpoints.ts';
import { listAudit } from '../../../contract/people/audit.ts';
import { updateUser } from '../../../contract/people/users/endpoints.ts';
import { recentOutput, shareTerminal } from './shared.ts';

const server = useTestServer();

test("a manager joins a student's terminal, on the record and while a manager, but never an operator's", async () => {
  const operator = await server.addUser({ isManager: true, isOperator: true });
  const { organisationId } = operator;
  const manager = await server.addUser({ organisationId, isManager: true });
  const { VpcId } = await blankRange(manager.call);
  const ending = new AbortController();
  onTestFinished(() => ending.abort());

  /** With no shell behind it: `test/conformance` has real ones. */
  const terminalOf = async ({ token }: TestUser) =>
    shareTerminal(server.services, {
      owner: await server.services.authenticator.actorFor(token),
      range: { id: VpcId, organisationId },
      system: { id: 'i-0', name: 'box' },
      size: { cols: 80, rows: 24 },
      tellOwner() {},
      closed: ending.signal,
    } as any);
  const [students, operators] = [
    await terminalOf(await server.addUser({ organisationId })),
    await terminalOf(operator),
  ];
  const join = (TerminalId: string) =>
    terminalAt(server.url, manager.token, watchTerminal, { VpcId, TerminalId, Mode: 'join' });

  expect((await manager.call(listTerminals, { VpcId })).Terminals).toMatchObject([
    { TerminalId: students.id },
  ]);
  expect((await join(operators.id)).messages).toMatchObject([{ type: 'error' }]);

  const closed = once((await join(students.id)).socket, 'close');
  expect(students.watchers()).toEqual([{ Name: manager.userId, Mode: 'join' }]);
  expect(JSON.stringify(await operator.call(listAudit, {}))).toContain(
    `TerminalId: ${students.id}; Mode: join`,
  );
  await operator.call(updateUser, { userId: manager.userId, isManager: false });
  await closed;
  expect(students.watchers()).toEqual([]);
});

test('the recent output is all of it, or else its end from the start of a line', () => {
  fc.assert(
    fc.property(
      fc.array(fc.string({ unit: fc.constantFrom('a', 'b', 'c', '\n'), maxLength: 20 })),
      (chunks) => {
        const recent = recentOutput(8);
        for (const chunk of chunks) recent.add(Buffer.from(chunk));
        const all = chunks.join('');
        expect(String(recent.read())).toBe(all.length <= 8 ? all : all.slice(-8).replace(/^.*\n/, ''));
      },
    ),
  );
});
