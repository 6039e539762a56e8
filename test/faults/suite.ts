// Each round sets work going, lets one fault strike in the middle of it, and then holds the installation against the model.
import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { deleteRange } from '../../src/contract/ranges/lifecycle/endpoints.ts';
import { getOperation } from '../../src/contract/ranges/operations/endpoints.ts';
import { createVpnConfig, listVpnConfigs } from '../../src/contract/ranges/vpn/endpoints.ts';
import { hostingMissing } from '../support/installation.ts';
import { postgresMissing } from '../support/postgres.ts';
import { blankRange, finished } from '../support/ranges.ts';
import { requires } from '../support/requirements.ts';
import { templateOf } from '../support/templates.ts';
import { type Attempt, type Builder, createBuilder, type Source, type Work, writing } from './builder.ts';
import { type Fault, faultsOn } from './faults.ts';
import { expectOnly, expectStore, storeOf } from './leaks.ts';
import { startPlayers } from './players.ts';
import { comeToRest, eventually, recentOperations } from './rest.ts';
import { type Database, type Rig, startRig } from './rig.ts';

const ROUND_LIMIT_MS = 600_000;

/** The submissions begin up to this long before the fault. */
const PLAY_LEAD_MS = 60;

const dice = fc.record({
  /** When the fault strikes, in thousandths of the time that the work takes. */
  moment: fc.nat(999),
  lead: fc.nat(PLAY_LEAD_MS),
  picks: fc.array(fc.nat(9999), { minLength: 4, maxLength: 4 }),
});
type Dice = typeof dice extends fc.Arbitrary<infer T> ? T : never;

let rig: Rig;
let players: Awaited<ReturnType<typeof startPlayers>>;
/** The first keeps its range, which has the VPN. */
let builders: Builder[];
let emptyStore: string[];
/** How long three launches take side by side, which fits the faults' timing to the machine. */
let workMs: number;
let met: Record<string, Partial<Record<Work | 'submission', number>>>;

const ranges = () => builders.flatMap((builder) => builder.range() ?? []);

async function makeSource(): Promise<Source> {
  const range = await blankRange(rig.call);
  const files: Source['files'] = {};
  const add = async (Name: string, SubnetId: string) => {
    files[Name] = [
      await range.output(await range.add({ Name, SubnetId, DiskSize: 1 }), writing('first', 64)),
    ];
  };
  await Promise.all([add('front', range.front), add('back', range.back)]);
  const templateId = await templateOf(rig.call, range.VpcId);
  await finished(rig.call, rig.call(deleteRange, { vpcId: range.VpcId }));
  return { templateId, files };
}

async function setUp(database: Database, rounds: number) {
  rig = await startRig(database);
  const source = await makeSource();
  players = await startPlayers(rig, rounds);
  emptyStore = await storeOf(rig);
  builders = ['a', 'b', 'c'].map((name) =>
    createBuilder(rig.call, name, source, { keepsRange: name === 'a' }),
  );
  met = {};

  const start = Date.now();
  const launches = await Promise.all(builders.map((builder) => builder.attempt(0)));
  await comeToRest(rig);
  workMs = Date.now() - start;
  for (const launch of launches) await launch.resolve();
  const vpcId = ranges()[0]!.id;
  await rig.call(createVpnConfig, { vpcId, custName: 'Laptop', certType: 'UNIX', certAccess: 'admin' });
  await expectVpnUp();
}

const expectVpnUp = () =>
  eventually('OpenVPN listens', async () => {
    const { Server, Unavailable } = await rig.call(listVpnConfigs, { vpcId: ranges()[0]!.id });
    expect(Unavailable).toBeUndefined();
    const port = Server!.Port.toString(16).toUpperCase().padStart(4, '0');
    expect(await readFile('/proc/net/udp', 'utf8')).toContain(`: 0100007F:${port} `);
  });

const operationIdOf = ({ answer: { reply } }: Attempt) =>
  reply && 'OperationId' in reply ? String(reply.OperationId) : undefined;

/** The operations that began in the round. Those of a range that is gone are known only by their ids. */
async function operationsSince(time: number, attempts: Attempt[]) {
  const acknowledged = attempts.flatMap((attempt) => operationIdOf(attempt) ?? []);
  const known = await Promise.all(acknowledged.map((id) => rig.call(getOperation, { id })));
  return [...known, ...(await recentOperations(rig))].filter(({ StartTime }) => StartTime >= time);
}

function noteMeeting({ name }: Fault, work: Work | 'submission') {
  const counts = (met[name] ??= {});
  counts[work] = (counts[work] ?? 0) + 1;
}

async function playRound(round: number, fault: Fault, { moment, lead, picks }: Dice) {
  const { id: rangeId, systems } = ranges()[0]!;
  const strike = await fault.aim(rig, { rangeId, systemId: systems[picks[3]! % systems.length]!.id });
  // Squared, since a snapshot or a delete is over long before a launch.
  const delay = (moment / 1000) ** 2 * workMs;
  const began = Date.now();
  let struck = Infinity;

  const timed = async <T>(work: Promise<T>) => ({ result: await work, answeredAt: Date.now() });
  const [attempts, played] = await Promise.all([
    Promise.all(builders.map((builder, n) => timed(builder.attempt(picks[n]!)))),
    timed(sleep(Math.max(0, delay - lead)).then(() => players.play(round))),
    sleep(delay).then(() => ((struck = Date.now()), strike())),
  ]);
  const answers = [...attempts.map(({ result }) => result.answer), ...played.result];
  if (!fault.failsRequests) expect(answers.filter(({ status }) => status !== 'acknowledged')).toEqual([]);

  await comeToRest(rig);
  const operations = await operationsSince(
    began,
    attempts.map(({ result }) => result),
  );
  const failed = operations.filter(({ Status }) => Status === 'failed');
  expect(failed.filter(({ Failure }) => !fault.failsWork || !Failure)).toEqual([]);

  const endOf = (attempt: Attempt) =>
    operations.find(({ OperationId }) => OperationId === operationIdOf(attempt))?.EndTime ?? 0;
  for (const { result, answeredAt } of attempts)
    if (Math.max(answeredAt, endOf(result)) > struck) noteMeeting(fault, result.work);
  if (played.answeredAt > struck) noteMeeting(fault, 'submission');

  for (const { result } of attempts) await result.resolve();
  await Promise.all([players.check(), expectVpnUp(), ...builders.map((builder) => builder.check())]);
  await expectOnly(rig, ranges());
}

/** Declares the tests. A seed fixes what is asked for and when the faults strike, but not the machine's own timing. */
export function testFaults(database: Database, rounds: number) {
  const faults = faultsOn(database);
  const plan = fc
    .sample(dice, { numRuns: rounds, unbiased: true })
    .map((thrown, round) => ({ round, fault: faults[round % faults.length]!, thrown }));
  let broken = false;

  if (requires(hostingMissing() ?? (database === 'PostgreSQL' ? postgresMissing() : undefined))) {
    beforeAll(() => setUp(database, rounds));
    afterAll(() => rig?.remove());
  }
  beforeEach(({ skip, onTestFailed }) => {
    skip(broken, 'the model no longer holds');
    onTestFailed(() => {
      broken = true;
      console.error(`The server's last words:\n${rig.output().slice(-6000)}`);
    });
  });

  for (const { round, fault, thrown } of plan)
    test(`${round + 1}: ${fault.name}`, { timeout: ROUND_LIMIT_MS }, () => playRound(round, fault, thrown));

  test('every submission is still in the log', async () => {
    expect(await players.checkWholeLog()).toBeGreaterThan(0);
  });

  test('deleting the ranges leaves only the template', { timeout: ROUND_LIMIT_MS }, async () => {
    for (const { id } of ranges()) await finished(rig.call, rig.call(deleteRange, { vpcId: id }));
    await expectOnly(rig, []);
    await expectStore(rig, emptyStore);
  });

  /** By fault, how often each kind of work was under way when it struck. */
  return () => met;
}
