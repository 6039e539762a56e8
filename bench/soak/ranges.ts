// Every team has a terminal in use. The teams' ranges are reverted one after another, a second apart.
import { once } from 'node:events';
import pLimit from 'p-limit';
import { revertToSnapshot } from '../../src/contract/ranges/snapshots/endpoints.ts';
import { ORIGINAL } from '../../src/contract/ranges/snapshots/entities.ts';
import { execCommand, openTerminal } from '../../src/contract/ranges/systems/endpoints.ts';
import { finished } from '../../test/support/ranges.ts';
import { terminalAt } from '../../test/support/terminals.ts';
import type { Team } from './event.ts';
import { pause, type Run } from './tally.ts';

const TYPING_MS = 5000;
const BETWEEN_REVERTS_MS = 1000;

function sitDown(run: Run, { VpcId, attacker, target, players }: Team) {
  const {
    installation: { url, call },
    tally,
  } = run;
  /** A revert ends the terminal, so it waits for the command that is running, and the next command for it. */
  const withContestLock = pLimit(1);
  let terminal: Awaited<ReturnType<typeof terminalAt>> | undefined;
  let count = 0;

  async function enter(command: string) {
    if (!terminal) throw new Error('The terminal is not open');
    const { socket } = terminal;
    count += 1;
    terminal.type(`${command}; echo "ended-$?-${count}."\n`);
    const ending = new RegExp(`ended-(\\d+)-${count}\\.`);
    while (!ending.test(terminal.screen)) await once(socket, 'message');
    if (ending.exec(terminal.screen)![1] !== '0')
      throw new Error(`\`${command}\` failed: ${terminal.screen.slice(-200)}`);
  }

  const open = () =>
    tally.attempt('Opening a terminal', async () => {
      terminal = await terminalAt(url, players[0]!, openTerminal, { VpcId, InstanceId: attacker });
      terminal.socket.on('close', () => tally.errors.push(`A terminal in ${VpcId} was closed`));
      await enter('test ! -e /root/trace && touch /root/trace');
    });

  const close = () => terminal?.socket.removeAllListeners('close').close();

  async function revert() {
    close();
    await tally.attempt('Reverting a range', () =>
      finished(call, call(revertToSnapshot, { VpcId, SnapId: ORIGINAL })),
    );
    await tally.attempt('Finding the flag planted again', async () => {
      const { ExitCode } = await call(execCommand, {
        VpcId,
        InstanceId: target,
        Command: 'test -s /root/flag',
      });
      if (ExitCode !== 0) throw new Error(`It is not in ${VpcId}`);
    });
    await open();
  }

  async function work() {
    await pause(run, TYPING_MS);
    await withContestLock(open);
    while (await pause(run, TYPING_MS))
      await withContestLock(() => tally.attempt('A command in a terminal', () => enter('echo /etc/*')));
    await withContestLock(close);
  }

  return {
    working: work(),
    revert: () => withContestLock(() => terminal && !run.ending.aborted && revert()),
  };
}

export async function workInRanges(run: Run) {
  const seats = run.event.teams.map((team) => sitDown(run, team));
  for (let turn = 0; await pause(run, BETWEEN_REVERTS_MS); turn += 1)
    await seats[turn % seats.length]!.revert();
  await Promise.all(seats.map(({ working }) => working));
}
