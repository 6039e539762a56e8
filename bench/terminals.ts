// Keystroke echo with many terminals open, beside SSH straight to the same systems, and what a flood does to it.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs, promisify } from 'node:util';
import pLimit from 'p-limit';
import ssh2, { type ClientChannel } from 'ssh2';
import { listTerminals, watchTerminal } from '../src/contract/connect/terminals/endpoints.ts';
import { getSshKey } from '../src/contract/ranges/lifecycle/endpoints.ts';
import { openTerminal } from '../src/contract/ranges/systems/endpoints.ts';
import { createLayout } from '../src/host/layout.ts';
import { connectFromRouter } from '../src/host/network/dial.ts';
import { labelOf } from '../src/host/protocol.ts';
import { startInstallation } from '../test/support/installation.ts';
import { blankRange } from '../test/support/ranges.ts';
import { terminalAt } from '../test/support/terminals.ts';
import { until } from '../test/support/waiting.ts';
import { median, printMachine, verdict } from './report.ts';

const SYSTEMS = 5;
const MB = 2 ** 20;

/** Echoes every key and keeps none, so that no line grows too long. */
const SINK = "stty -icanon; echo re''ady; cat >/dev/null\n";

const { values: flags, positionals } = parseArgs({
  options: { seconds: { type: 'string', default: '20' } },
  allowPositionals: true,
});
const count = Number(positionals[0] ?? 200);
const phaseMs = Number(flags.seconds) * 1000;

const installation = await startInstallation();
const { call, data, url, token } = installation;

/** Types one key, and resolves when it has come back. */
type Press = () => Promise<unknown>;

async function throughTiltyard(VpcId: string, InstanceId: string): Promise<Press> {
  const terminal = await terminalAt(url, token, openTerminal, { VpcId, InstanceId });
  terminal.type(SINK);
  await until('the shell is ready', () => terminal.screen.includes('ready\r\n'));
  return () => {
    terminal.type('x');
    return once(terminal.socket, 'message');
  };
}

/** A socket in the range's router, with neither the server nor the daemon in between. */
async function directly(VpcId: string, host: string): Promise<Press> {
  const place = createLayout(labelOf(data), join(data, 'host')).range(VpcId);
  const { Key: privateKey } = await call(getSshKey, { VpcId, Type: 'pem' });
  const sock = await connectFromRouter(place, { host, port: 22 }, 10_000);
  // The range is removed under it at the end.
  const client = new ssh2.Client().on('error', () => {});
  await once(client.connect({ sock, username: 'root', privateKey }), 'ready');
  const shell = await promisify<ClientChannel>(client.shell.bind(client))();
  let screen = '';
  shell.on('data', (chunk: Buffer) => (screen = (screen + chunk.toString()).slice(-200))).write(SINK);
  await until('the shell is ready', () => screen.includes('ready\r\n'));
  return () => {
    shell.write('x');
    return once(shell, 'data');
  };
}

const serverMb = () =>
  Number(/^VmRSS:\s+(\d+)/m.exec(readFileSync(`/proc/${installation.pid()}/status`, 'utf8'))?.[1]) / 1024;

const p99 = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length * 0.99)]!;

/** Times the two in turns, so that both meet the same machine. Gives the server's memory all along. */
async function measure(title: string, ours: Press[], direct: Press[]) {
  const times: [number[], number[]] = [[], []];
  const memory: number[] = [];
  for (let turn = 0, end = Date.now() + phaseMs; Date.now() < end; turn += 1) {
    for (const [side, presses] of [ours, direct].entries()) {
      await sleep(5);
      const start = performance.now();
      await presses[turn % presses.length]!();
      times[side]!.push(performance.now() - start);
    }
    memory.push(serverMb());
  }
  const [tiltyard, ssh] = times.map((each) => `${median(each).toFixed(2)} ms (p99 ${p99(each).toFixed(1)})`);
  const slower = median(times[0]) - median(times[1]);
  console.log(
    `${title}\n  echo ${tiltyard}, direct SSH ${ssh}: ${slower.toFixed(2)} ms slower, target 5: ${verdict(slower <= 5)}`,
  );
  return memory;
}

async function whileTyping(typists: Press[], work: () => Promise<unknown>) {
  const done = new AbortController();
  const typing = typists.map(async (press, n) => {
    await sleep((500 * n) / typists.length);
    while (!done.signal.aborted) await Promise.all([press(), sleep(500)]);
  });
  await work();
  done.abort();
  await Promise.all(typing);
}

/** One watcher keeps up and one never acknowledges, whatever the owner does. */
async function flood(VpcId: string, InstanceId: string, ownerReads: boolean, work: () => Promise<number[]>) {
  const owner = await terminalAt(url, token, openTerminal, { VpcId, InstanceId });
  const { TerminalId } = (await call(listTerminals, { VpcId })).Terminals.at(-1)!;
  const watch = () => terminalAt(url, token, watchTerminal, { VpcId, TerminalId });
  const [quick, stuck] = [await watch(), await watch()];
  [owner.drawing, stuck.drawing] = [ownerReads, false];

  const before = serverMb();
  owner.type('yes "$(seq -s " " 400)"\n');
  const memory = await work();
  owner.socket.terminate();

  // The first half lets the garbage collector find its level.
  const half = Math.floor(memory.length / 2);
  const [early, late] = [median(memory.slice(half / 2, half)), median(memory.slice(half * 1.5))];
  const [sent, quicks, stucks] = [owner, quick, stuck].map(({ bytes }) => (bytes / MB).toFixed(1));
  console.log(
    `  ${sent} MB reached its owner, ${quicks} the watcher who reads and ${stucks} the one who does not`,
  );
  console.log(
    `  server ${before.toFixed(0)} MB before, ${early.toFixed(0)} in the second quarter and ${late.toFixed(0)} in the last, peak ${Math.max(...memory).toFixed(0)}; target 10 between the quarters: ${verdict(late - early <= 10)}`,
  );
}

try {
  await installation.hostReady();
  printMachine();
  const range = await blankRange(call);
  const { VpcId } = range;
  const systems = await Promise.all(
    Array.from({ length: SYSTEMS }, async () => range.system(await range.add())),
  );
  const direct = await Promise.all(systems.map(({ IpAddress }) => directly(VpcId, IpAddress)));

  // sshd turns away more than ten sign-ins at once.
  const limit = pLimit(8);
  const ours = await Promise.all(
    Array.from({ length: count }, (_, n) => limit(throughTiltyard, VpcId, systems[n % SYSTEMS]!.InstanceId)),
  );
  await measure(`${count} open terminals`, ours, direct);
  await whileTyping(ours.slice(SYSTEMS), () =>
    measure('With two keys a second typed into the others', ours.slice(0, SYSTEMS), direct),
  );
  for (const [title, ownerReads] of [
    ['With one more flooding a browser that keeps up', true],
    ['With one more flooding a browser that has stopped drawing', false],
  ] as const)
    await flood(VpcId, systems[0]!.InstanceId, ownerReads, () => measure(title, ours, direct));
} finally {
  await installation.remove();
}
