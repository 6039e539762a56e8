// The root daemon, should the server be broken into. It is this test's own, and has no ranges.
import { connect } from 'node:net';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import {
  type CallName,
  inputs,
  MAX_MESSAGE_BYTES,
  PROTOCOL_VERSION,
  VERSION_HEADER,
} from '../../../src/host/protocol.ts';
import { startDaemon, type TestDaemon } from '../../support/daemon.ts';
import { describeMutation, mutationsOf } from '../../support/fuzz/mutations.ts';
import { FUZZ_SEED, slice } from '../../support/fuzz/slice.ts';
import { ANY_TYPE, TEXTS, toJson } from '../../support/fuzz/values.ts';
import { asRoot, hostingMissing } from '../../support/installation.ts';
import { requires } from '../../support/requirements.ts';

const available = requires(hostingMissing());

const [id, address, cidr] = ['vpc-0123456789ab', '10.10.0.10', '10.10.0.0/24'];
const pem = '-----BEGIN KEY-----\nAA==\n-----END KEY-----';
const rules = [{ protocol: 'tcp', ipRange: cidr }];
const names = { version: 'a', domain: 'lab.test', dnsServers: [address] };

/** A valid input for every call, each of which takes the fields that it knows. */
const FIELDS = {
  rangeId: id,
  systemId: id,
  diskId: id,
  diskIds: [id],
  backupId: id,
  ranges: [{ rangeId: id, systems: [{ id, diskGeneration: 0, hasDisk: true }] }],
  jobId: 'job-0123456789ab',
  address,
  listen: '127.0.0.1',
  port: 22,
  graceful: true,
  iso: false,
  hardware: {},
  layer: 0,
  size: 0,
  command: ['true'],
  timeLimitSeconds: 1,
  sent: [],
  disks: [{ systemId: id, diskId: id }],
  set: {
    architecture: 'x64',
    layers: [{ bytes: 0, shared: false }],
    disks: [{ layers: [0], boot: { init: 'busybox' } }],
  },
  network: {
    ...names,
    active: true,
    cidr,
    egress: { allowed: [], blocked: [] },
    adminBox: { address, on: true },
    subnets: [{ id, cidr, inbound: rules, outbound: rules }],
    hosts: [{ hostname: 'box', addresses: [address] }],
  },
  system: {
    ...names,
    id,
    bootVersion: 'a',
    kind: 'container',
    imageId: 'debian',
    savedDiskId: null,
    diskGeneration: 0,
    diskGb: 1,
    ramGb: 1,
    vcpu: 1,
    kernelAccess: false,
    hostname: 'box',
    interfaces: [{ subnetId: id, address }],
    authorizedKey: '',
    hostKey: '',
  },
  vpn: {
    version: 'a',
    port: 11_940,
    cidr,
    keys: { ca: pem, cert: pem, key: pem, tlsCrypt: pem },
    clients: [
      { id: '00000000-0000-4000-8000-000000000000', address, pool: cidr, domains: [], dnsServers: [] },
    ],
  },
};

/** These go into a system or a sandbox, or nowhere. All other text may reach a path, a ruleset or a host's program. */
const FREE_TEXT = [
  'ensureNetwork network.subnets.0.inbound.0.description',
  'ensureNetwork network.subnets.0.outbound.0.description',
  'ensureSystem system.authorizedKey',
  'ensureSystem system.hostKey',
  'ensureSystem system.login.password',
  'ensureSystem system.login.username',
  'runPlaybook command.0',
];

const cases = (Object.keys(inputs) as CallName[]).flatMap((call) => {
  const valid = inputs[call].parse(FIELDS);
  return mutationsOf(inputs[call], valid).map((mutation) => ({
    call,
    mutation,
    body: () => toJson(mutation.apply(valid) ?? null),
  }));
});
type Case = (typeof cases)[number];
const isTaken = ({ call, body }: Case) => inputs[call].safeParse(JSON.parse(body())).success;

let daemon: TestDaemon;
beforeAll(async () => {
  if (available) daemon = await startDaemon();
});
afterAll(() => daemon?.remove());

/** The daemon's whole answer, or nothing if it hung up while it was still being sent to. */
function ask(bytes: string | Uint8Array, { thenEnd = false } = {}) {
  const connection = connect(daemon.socketPath).on('error', () => {});
  let answer = '';
  connection.on('data', (chunk) => (answer += chunk.toString())).write(bytes);
  if (thenEnd) connection.end();
  return new Promise<string>((resolve) => connection.on('close', () => resolve(answer)));
}

const post = (call: string, body: string, version = PROTOCOL_VERSION) =>
  ask(
    `POST /${call} HTTP/1.1\r\nhost: daemon\r\nconnection: close\r\n${VERSION_HEADER}: ${version}\r\n` +
      `content-length: ${Buffer.byteLength(body)}\r\n\r\n${body}`,
  );

test('the daemon takes calls of its own version alone', async () => {
  expect(await post('headroom', '{}')).toContain('{"result":{"memory":');
  expect(await post('headroom', '{}', '1')).toContain('another version of Tiltyard');
});

test('only the fields that are meant for free text take a path, a line break, a quote or a NUL', () => {
  const hostile = cases.filter(
    ({ mutation }) => TEXTS.includes(mutation.value as string) && /[\0\n/']/.test(String(mutation.value)),
  );
  const fields = hostile.filter(isTaken).map(({ call, mutation }) => `${call} ${mutation.field}`);
  expect([...new Set(fields)].toSorted()).toEqual(FREE_TEXT);
});

test('the daemon refuses malformed, oversized and odd requests, stays up, and changes nothing', async () => {
  const run = daemon.socketPath.replace(/[^/]+$/, '');
  const state = () => asRoot('find', daemon.data, run, '-maxdepth', '3', '-printf', '%p %s %T@\n');
  const before = await state();
  let restarts = 0;
  daemon.provider.subscribe(({ type }) => (restarts += Number(type === 'reconnected')));

  for (const call of Object.keys(inputs)) {
    const own = cases.filter((each) => each.call === call);
    const drawn = slice(own, 10, call);
    // What the protocol takes is a real order, and the other conformance tests give those.
    for (const { body, mutation } of drawn.filter((each) => !isTaken(each)))
      expect(await post(call, body()), `${call} ${describeMutation(mutation)}`).toContain(
        'The host refused the request',
      );
  }

  for (const body of [...[...ANY_TYPE, ...TEXTS].map((value) => toJson(value ?? null)), '', '{"rangeId":'])
    expect(await post('removeRange', body)).toContain('{"error":');
  for (const call of ['', 'constructor', '../headroom/x', 'dial?input=%'])
    expect(await post(call, '{}')).toContain('{"error":');
  for (const bytes of fc.sample(fc.uint8Array(), { seed: FUZZ_SEED, numRuns: 20 }))
    expect(await ask(bytes, { thenEnd: true })).not.toContain('"result"');
  expect(await post('headroom', '{}'.padEnd(MAX_MESSAGE_BYTES + 1))).not.toContain('"result"');

  expect((await daemon.provider.machine!.capacity(AbortSignal.timeout(60_000))).Cores).toBeGreaterThan(0);
  expect(restarts).toBe(0);
  expect(await state()).toBe(before);
});
